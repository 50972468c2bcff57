package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.algorithm.Cost;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** Picks a call's algorithm, chunk size and channel count: as forced, else as tuned, else by least predicted time. */
public final class AlgorithmSelector {
    /** An algorithm that can run a call, with its prediction. */
    public record Candidate(Algorithm algorithm, Cost cost, double predictedNanos) {}

    /** What one channel may stage at once, when the chunk size is left to us, and when it is not. */
    private static final long STAGING_BYTES = 4 << 20;

    private static final long FORCED_STAGING_BYTES = 256 << 20;
    /** Shared memory stages a piece at a time however long the chunk, and the C library's longest copies are its fastest. */
    private static final long DIRECT_MOVE_CHUNK_BYTES = 32 << 20;

    private static final long MIN_CHUNK_BYTES = 512;
    private static final String COLLNET = "collnet";
    private static final Tuning.Rule UNTUNED = new Tuning.Rule(0, "", Settings.AUTO, Settings.AUTO);

    private final Layout layout;
    private final Topology topology;
    private final Tuning tuning;
    private final Tuning.Rule forced;

    public AlgorithmSelector(Layout layout, Settings settings, Tuning tuning) {
        this.layout = layout;
        this.topology = layout.topology();
        this.tuning = tuning.fits(layout) ? tuning : Tuning.NONE;
        this.forced = new Tuning.Rule(
                0, settings.text(Setting.ALGORITHM), settings.number(Setting.CHANNELS), settings.number(Setting.CHUNK));
    }

    /** Whether sizes from that of {@code least} to that of {@code greatest}, in one size class, all get the same choice. */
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
        List<Candidate> candidates = candidates(shape);
        Tuning.Rule tuned = tunedRule(exact);
        for (Tuning.Rule rule : List.of(forced, tuned)) {
            for (Candidate candidate : candidates) {
                if (candidate.algorithm().name().equals(rule.algorithm())) {
                    return size(shape, candidate.algorithm(), rule);
                }
            }
        }
        // With no size to go by, the first in the catalogue serves: it goes direct.
        Candidate best = candidates.getFirst();
        for (Candidate candidate : candidates) {
            boolean predictable = !shape.paired() && !candidate.algorithm().usesCollNet();
            best = predictable && candidate.predictedNanos() < best.predictedNanos() ? candidate : best;
        }
        return size(shape, best.algorithm(), UNTUNED);
    }

    /** The tuning file's rule for a call. If it has none, the rule names no algorithm. */
    public Tuning.Rule tunedRule(CallShape exact) {
        Tuning.Rule tuned = exact.paired() ? null : tuning.ruleFor(exact.collective(), largerBufferBytes(exact));
        return tuned == null ? UNTUNED : tuned;
    }

    /** The algorithms that keep the call's promises. */
    public List<Candidate> candidates(CallShape shape) {
        List<Candidate> candidates = new ArrayList<>();
        for (Algorithm algorithm : Catalog.of(shape.collective())) {
            if (algorithm.keeps(shape.order())
                    && (shape.mayPad() || !algorithm.packs())
                    && (shape.suitsCollNet() || !algorithm.usesCollNet())) {
                Cost cost = algorithm.cost(
                        topology, shape.under(algorithm, topology).bytes(), shape.order());
                double crowding = algorithm.takesTurns(shape.bytes()) ? 1 : layout.ranksPerCore();
                candidates.add(new Candidate(algorithm, cost, crowding * CostModel.nanos(cost, layout)));
            }
        }
        return candidates;
    }

    /** For a plan, which has so many chunks, each of the problem's size. */
    public Choice size(CallShape call, Algorithm plan, int chunks) {
        CallShape shape = call.under(plan, topology);
        long idealBytes = Math.max(16 << 10, idealChunkBytes(shape) / Math.ceilDiv(chunks, 4 * topology.ranks()));
        return size(shape, plan, UNTUNED, idealBytes, chunks, 1);
    }

    private Choice size(CallShape call, Algorithm algorithm, Tuning.Rule rule) {
        CallShape shape = call.under(algorithm, topology);
        if (algorithm.movesDirectly() && layout.sharesMemory() && topology.hosts() == 1) {
            long wantedBytes = firstSet(forced.chunkBytes(), rule.chunkBytes(), DIRECT_MOVE_CHUNK_BYTES);
            return new Choice(
                    algorithm,
                    (int) firstSet(forced.channels(), rule.channels(), 1),
                    topology.ranks(),
                    wholeUnits(shape, wantedBytes));
        }
        long idealBytes = idealChunkBytes(shape);
        if (shape.collective().hasBlocks()) {
            return size(shape, algorithm, rule, idealBytes, topology.ranks(), 1);
        }
        int chunks = algorithm.chunks(
                topology, Math.ceilDiv(shape.bytes(), firstSet(forced.chunkBytes(), rule.chunkBytes(), idealBytes)));
        return size(shape, algorithm, rule, idealBytes, chunks, chunks);
    }

    /** A window covers {@code chunksAlong} chunks of the problem's bytes. */
    private Choice size(
            CallShape shape, Algorithm algorithm, Tuning.Rule rule, long idealBytes, int chunks, int chunksAlong) {
        long wantedBytes = firstSet(forced.chunkBytes(), rule.chunkBytes(), idealBytes);
        int footprint = algorithm.footprint(topology)
                + (shape.isWidenedBy(algorithm, topology) ? 2 * chunks : shape.halves() ? 4 : 0);
        boolean chunkIsGiven = forced.chunkBytes() != Settings.AUTO || rule.chunkBytes() != Settings.AUTO;
        long stagingBytes = chunkIsGiven ? FORCED_STAGING_BYTES : STAGING_BYTES;
        long roomBytes = Math.max(MIN_CHUNK_BYTES, Long.highestOneBit(stagingBytes / footprint));
        long chunkBytes = wholeUnits(shape, Math.min(wantedBytes, roomBytes));
        long windows = Math.ceilDiv(shape.bytes(), chunksAlong * chunkBytes);
        long channels = firstSet(forced.channels(), rule.channels(), windows >= (isBySlots(shape) ? 16 : 4) ? 2 : 1);
        return new Choice(algorithm, algorithm.usesCollNet() ? 1 : (int) channels, chunks, chunkBytes);
    }

    // What is combined or passed on should still be in the cache. A plain move only wants few handshakes.
    private long idealChunkBytes(CallShape shape) {
        Collective collective = shape.collective();
        boolean relays =
                topology.ranks() > 2 && (collective == Collective.BROADCAST || collective == Collective.EXCLUSIVE_SCAN);
        if (relays || (collective.reduces() && collective != Collective.EXCLUSIVE_SCAN)) {
            return isBySlots(shape) ? 64 << 10 : 256 << 10;
        }
        return 1 << 20;
    }

    /** Whether a reduction runs by trading slots. That has little latency for a second channel to hide. */
    private boolean isBySlots(CallShape shape) {
        boolean exchanges =
                shape.collective() == Collective.ALL_REDUCE || shape.collective() == Collective.REDUCE_SCATTER;
        return exchanges && tradesSlots();
    }

    /** Slots come back warm only among ranks that all run at once. */
    private boolean tradesSlots() {
        return layout.sharesMemory() && topology.hosts() == 1 && layout.ranksPerCore() == 1;
    }

    private long largerBufferBytes(CallShape shape) {
        return shape.bytes() * (shape.collective().hasBlocks() ? topology.ranks() : 1);
    }

    private static long firstSet(long forcedValue, long tunedValue, long fallback) {
        return forcedValue != Settings.AUTO ? forcedValue : tunedValue != Settings.AUTO ? tunedValue : fallback;
    }

    private static long wholeUnits(CallShape shape, long bytes) {
        return Math.max(1, bytes / shape.unitBytes()) * shape.unitBytes();
    }
}
