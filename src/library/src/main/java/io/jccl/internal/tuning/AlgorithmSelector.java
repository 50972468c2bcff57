package io.jccl.internal.tuning;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.algorithm.Cost;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Picks a call's algorithm, chunk size and channel count: from the settings, or else the tuning file, or else by least
 * predicted time.
 */
public final class AlgorithmSelector {
    /**
     * A way to run a call, with its prediction.
     *
     * @param window the cost of one of its windows, or on one host of the whole call
     * @param nanosByFabric its time on each of {@link #fabrics}; on one host, just its time
     * @param score what candidates are compared by
     */
    public record Candidate(Choice choice, Cost window, double windows, List<Double> nanosByFabric, double score) {
        public Algorithm algorithm() {
            return choice.algorithm();
        }
    }

    static final Tuning.Rule UNTUNED = new Tuning.Rule(0, "", Settings.AUTO, Settings.AUTO);

    private static final String COLLNET = "collnet";

    /**
     * The block size assumed when only a block's sender and receiver know its count. Long blocks are sent directly,
     * whichever algorithm is chosen.
     */
    private static final long TYPICAL_SHORT_BLOCK_BYTES = 128;

    private static final int MAX_WINDOWS_TRIED = 1024;

    /**
     * The speed-up that doubling the windows must promise, to pay for overhead that the model leaves out. An exchange
     * needs more, because its links are busy from the start, so a second message on a link only delays the first.
     */
    private static final double MIN_GAIN_ONE_WAY = 1.005;

    private static final double MIN_GAIN_OF_EXCHANGE = 1.04;

    private final Layout layout;
    private final Topology topology;
    private final Tuning tuning;
    private final Tuning.Rule forced;
    private final CallSizer sizer;
    private final @Nullable Fabric measured;

    /** Each variant is made only once, because compiled programs are cached by the variant's identity. */
    private final Map<Algorithm, List<? extends Algorithm>> variantsByAlgorithm = new ConcurrentHashMap<>();

    public AlgorithmSelector(Layout layout, Settings settings, Tuning tuning) {
        this.layout = layout;
        this.topology = layout.topology();
        this.tuning = tuning.fits(layout) ? tuning : Tuning.NONE;
        this.forced = new Tuning.Rule(
                0, settings.text(Setting.ALGORITHM), settings.number(Setting.CHANNELS), settings.number(Setting.CHUNK));
        this.sizer = new CallSizer(layout, forced);
        this.measured = tuning.fabric();
    }

    /** The networks that choices between hosts are made for: the one that was measured, or else two typical ones. */
    public List<Fabric> fabrics() {
        return measured != null ? List.of(measured) : List.of(CostModel.FAST_FABRIC, CostModel.TCP);
    }

    /** Whether all sizes from {@code least} to {@code greatest}, which are in one size class, get the same choice. */
    public boolean isSteady(CallShape least, CallShape greatest) {
        return tuning.ruleIndex(least.collective(), largerBufferBytes(least))
                == tuning.ruleIndex(greatest.collective(), largerBufferBytes(greatest));
    }

    /** Whether the setting or the tuning file may send a call to CollNet. */
    public boolean mayUseCollNet() {
        return topology.hosts() > 1 && (forced.algorithm().equals(COLLNET) || tuning.namesForAllReduce(COLLNET));
    }

    public Choice choose(CallShape exact) {
        CallShape shape = exact.withBytes(SizeClass.roundUp(exact.bytes()));
        for (Tuning.Rule rule : List.of(forced, tunedRule(exact))) {
            boolean namesOne = !rule.algorithm().isEmpty() && !rule.algorithm().equals("auto");
            for (Algorithm algorithm : namesOne ? Catalog.of(shape.collective()) : List.<Algorithm>of()) {
                Candidate named =
                        algorithm.name().equals(rule.algorithm()) ? bestVariant(shape, algorithm, rule) : null;
                if (named != null) {
                    return named.choice();
                }
            }
        }
        if (shape.paired() ? topology.hosts() == 1 : isShort(shape)) {
            return sizer.size(shape, Catalog.first(shape.collective()), UNTUNED, 1);
        }
        Candidate best = null;
        for (Candidate candidate : candidates(shape)) {
            best = candidate.algorithm().usesCollNet() ? best : better(best, candidate);
        }
        return requireNonNull(best).choice();
    }

    /** Whether the table of short calls takes the cost model's place for this call. */
    public boolean isShort(CallShape shape) {
        return ShortCalls.includes(shape.withBytes(SizeClass.roundUp(shape.bytes())), layout);
    }

    /** The tuning file's rule for a call. If it has none, the rule names no algorithm. */
    public Tuning.Rule tunedRule(CallShape exact) {
        Tuning.Rule tuned = exact.paired() ? null : tuning.ruleFor(exact.collective(), largerBufferBytes(exact));
        return tuned == null ? UNTUNED : tuned;
    }

    /** The best variant of each algorithm that is valid for the call, such as by keeping its order of reduction. */
    public List<Candidate> candidates(CallShape shape) {
        List<Candidate> candidates = new ArrayList<>();
        for (Algorithm algorithm : Catalog.of(shape.collective())) {
            Candidate candidate = bestVariant(shape, algorithm, UNTUNED);
            if (candidate != null) {
                candidates.add(candidate);
            }
        }
        return candidates;
    }

    /** Sizes a call that runs a plan. The plan has {@code chunks} chunks, and {@code call} gives the size of one. */
    public Choice size(CallShape call, Algorithm plan, int chunks) {
        return sizer.forPlan(call, plan, chunks);
    }

    /**
     * Predicts a choice's time. If only each pair of ranks knows its counts, every block is assumed to have
     * {@code call}'s size.
     */
    public Candidate predict(CallShape call, Choice choice) {
        Algorithm algorithm = choice.algorithm();
        CallShape shape = call.under(algorithm, topology);
        if (topology.hosts() == 1) {
            Cost cost = algorithm.cost(topology, shape.bytes(), shape.order());
            double crowding = algorithm.takesTurns(call.bytes()) ? 1 : layout.ranksPerCore();
            double nanos = crowding * CostModel.nanos(cost, layout);
            return new Candidate(choice, cost, 1, List.of(nanos), nanos);
        } else if (choice.shortBlockBytes() > 0 && shape.bytes() > choice.shortBlockBytes()) {
            Choice direct = sizer.size(call, Catalog.direct(shape.collective()), UNTUNED, 1);
            Candidate ofLongBlocks = predict(call, direct);
            return new Candidate(
                    choice,
                    ofLongBlocks.window(),
                    ofLongBlocks.windows(),
                    ofLongBlocks.nanosByFabric(),
                    ofLongBlocks.score());
        }
        long fullBytes = choice.chunkBytes() * (shape.collective().hasBlocks() ? 1 : choice.chunks());
        long windows = Math.max(1, Math.ceilDiv(shape.bytes(), fullBytes));
        long bytes = Math.ceilDiv(shape.bytes(), windows);
        Cost window = shape.skew() == 0
                ? algorithm.cost(topology, bytes, shape.order())
                : algorithm.skewedCost(topology, bytes, bytes >> shape.skew(), shape.order());

        List<Double> nanos = new ArrayList<>();
        for (Fabric fabric : fabrics()) {
            // If the CPU moves the bytes, as with TCP, an exchange keeps it busy, so a second channel gains nothing.
            double channels = 1 + (choice.channels() - 1) * (isOneWay(shape) ? 1 : fabric.overlap());
            double inFlight = algorithm.streams(shape.skew() > 1) ? Double.POSITIVE_INFINITY : channels;
            nanos.add(CostModel.nanos(window, (double) windows, inFlight, layout, fabric));
        }
        return new Candidate(choice, window, (double) windows, nanos, score(shape, (double) windows, nanos));
    }

    /**
     * The geometric mean of the times, so that gains and losses count as factors. The first network is the kind that
     * most clusters have, so it counts twice.
     */
    private static double score(CallShape shape, double windows, List<Double> nanosByFabric) {
        double product = nanosByFabric.getFirst();
        for (double nanos : nanosByFabric) {
            product *= nanos;
        }

        return Math.pow(product, 1.0 / (1 + nanosByFabric.size()))
                * Math.pow(isOneWay(shape) ? MIN_GAIN_ONE_WAY : MIN_GAIN_OF_EXCHANGE, Math.log(windows) / Math.log(2));
    }

    private static boolean isOneWay(CallShape shape) {
        return shape.collective().hasRoot() || shape.collective().scans() || shape.skew() > 1;
    }

    /** Returns null if no variant is valid for the call. */
    private @Nullable Candidate bestVariant(CallShape shape, Algorithm algorithm, Tuning.Rule rule) {
        Candidate best = null;
        if (algorithm.keeps(shape.order()) && (shape.suitsCollNet() || !algorithm.usesCollNet())) {
            for (Algorithm variant : variantsOf(algorithm)) {
                best = shape.mayPad() || !variant.packs() ? better(best, bestPipeline(shape, variant, rule)) : best;
            }
        }
        return best;
    }

    /**
     * Finds the best number of windows. Between hosts, more windows overlap better, until the extra messages cost more
     * than that saves.
     */
    private Candidate bestPipeline(CallShape shape, Algorithm variant, Tuning.Rule rule) {
        boolean unsized = shape.paired() && shape.bytes() == 0;
        Choice whole = sizer.size(shape, variant, rule, 1);
        Candidate best = predict(
                unsized ? shape.withBytes(Math.min(TYPICAL_SHORT_BLOCK_BYTES, whole.chunkBytes())) : shape, whole);
        for (double windows = best.windows();
                topology.hosts() > 1
                        && !shape.paired()
                        && windows < MAX_WINDOWS_TRIED
                        && best.choice().chunkBytes() > CallSizer.MIN_CHUNK_BYTES; ) {
            windows = Math.ceil(1.5 * windows);
            Candidate finer = predict(shape, sizer.size(shape, variant, rule, (int) windows));
            if (finer.score() >= best.score() && windows > 2 * best.windows()) {
                break;
            }
            best = better(best, finer);
        }
        return best;
    }

    private List<? extends Algorithm> variantsOf(Algorithm algorithm) {
        return topology.hosts() == 1
                ? List.of(algorithm)
                : requireNonNull(variantsByAlgorithm.computeIfAbsent(algorithm, _ -> algorithm.variants(topology)));
    }

    /** The candidate with the lower score. On a tie, the earlier wins. */
    private static Candidate better(@Nullable Candidate earlier, Candidate later) {
        return earlier == null || later.score() < earlier.score() ? later : earlier;
    }

    private long largerBufferBytes(CallShape shape) {
        return shape.bytes() * (shape.collective().hasBlocks() ? topology.ranks() : 1);
    }
}
