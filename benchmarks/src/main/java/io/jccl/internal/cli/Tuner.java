package io.jccl.internal.cli;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.bench.Jit;
import io.jccl.internal.bench.Stats;
import io.jccl.internal.bootstrap.Bootstrap;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.AlgorithmSelector;
import io.jccl.internal.tuning.CallShape;
import io.jccl.internal.tuning.Fabric;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures the candidates for one collective on the job's own ranks. All ranks come to the same rules. */
final class Tuner implements AutoCloseable {

    /** The settings that the tuner varies, which the user's settings must not override. */
    static final Config UNSTEERED = Config.defaults()
            .with("tuning", "")
            .with("plans", "")
            .with("trace", "")
            .with("algorithm", "auto")
            .with("chunk", "auto")
            .with("channels", "auto");

    private static final long BATCH_NANOS = 3_000_000;
    private static final int BATCHES = 7;
    private static final int BATCHES_ON_SLOW_NETWORK = 3;
    private static final int QUIET_ROUNDS = 3;
    private static final long MIN_PIPELINED_BYTES = 1 << 20;

    /** A candidate must beat the usual one by more than noise. */
    private static final double CLEAR_WIN = 0.95;

    private final Communicator world;
    private final @Nullable Fabric fabric;
    private final Collective collective;
    private final Span send;
    private final Span recv;
    private final long warmUpDeadlineNanos;
    private final Map<Tuning.Rule, Communicator> communicators = new LinkedHashMap<>();
    private final List<Tuning.Rule> rules = new ArrayList<>();
    private final List<Double> untunedOverBest = new ArrayList<>();

    /** Past the deadline, by {@link System#nanoTime}, it stops waiting for the JIT. */
    Tuner(
            Communicator world,
            @Nullable Fabric fabric,
            Collective collective,
            Span send,
            Span recv,
            long warmUpDeadlineNanos) {
        this.world = world;
        this.fabric = fabric;
        this.collective = collective;
        this.send = send;
        this.recv = recv;
        this.warmUpDeadlineNanos = warmUpDeadlineNanos;
    }

    /** Sizes come in increasing order. The winner, whose name is returned, serves calls of up to {@code upToBytes}. */
    String tune(long bytes, long upToBytes) {
        long count = Math.max(
                1,
                bytes
                        / (collective.hasBlocks() ? world.size() : 1)
                        / send.type().byteSize());
        Layout layout = Bootstrap.layoutOf(world);
        Settings settings = Settings.resolve(UNSTEERED);
        AlgorithmSelector selector = new AlgorithmSelector(layout, settings, Tuning.NONE.with(fabric));
        long signature = Signature.of(collective, CallOrigin.PLAIN, false, send.type(), Operator.SUM, 0);
        CallShape shape =
                CallShape.of(signature, Operator.SUM, count, world.size(), settings.isOn(Setting.REPRODUCIBLE));
        String usual = selector.choose(shape).algorithm().name();
        List<Tuning.Rule> algorithms = selector.candidates(shape).stream()
                .map(AlgorithmSelector.Candidate::algorithm)
                .filter(algorithm ->
                        !algorithm.usesCollNet() || layout.topology().hosts() > 1)
                .map(Algorithm::name)
                .sorted(Comparator.comparing(name -> !name.equals(usual)))
                .map(name -> new Tuning.Rule(0, name, Settings.AUTO, Settings.AUTO))
                .toList();
        double[] nanos = race(algorithms, count);
        untunedOverBest.add(nanos[0] / Arrays.stream(nanos).min().orElseThrow());
        Tuning.Rule best = winner(algorithms, nanos);
        if (bytes >= MIN_PIPELINED_BYTES) {
            List<Tuning.Rule> shapes = new ArrayList<>(List.of(best));
            for (int chunkBytes : List.of(64 << 10, 256 << 10, 1 << 20)) {
                shapes.addAll(List.of(
                        new Tuning.Rule(0, best.algorithm(), 1, chunkBytes),
                        new Tuning.Rule(0, best.algorithm(), 2, chunkBytes)));
            }
            best = winner(shapes, race(shapes, count));
        }

        if (!rules.isEmpty() && upTo(0, rules.getLast()).equals(best)) {
            rules.removeLast();
        }
        rules.add(upTo(upToBytes, best));
        return best.algorithm();
    }

    List<Tuning.Rule> rules() {
        return rules;
    }

    /** The geometric mean, over the sizes, of the untuned choice's time over the best algorithm's. */
    double untunedOverBest() {
        return Math.exp(
                untunedOverBest.stream().mapToDouble(Math::log).average().orElse(0));
    }

    @Override
    public void close() {
        communicators.values().forEach(Communicator::close);
    }

    private static Tuning.Rule upTo(long bytes, Tuning.Rule rule) {
        return new Tuning.Rule(bytes, rule.algorithm(), rule.channels(), rule.chunkBytes());
    }

    private static Tuning.Rule winner(List<Tuning.Rule> candidates, double[] nanos) {
        int best = IntStream.range(0, nanos.length)
                .boxed()
                .min(Comparator.comparingDouble(i -> nanos[i]))
                .orElseThrow();
        return candidates.get(nanos[best] < CLEAR_WIN * nanos[0] ? best : 0);
    }

    /** The median time of each. They take turns in short batches, because a machine's speed drifts. */
    private double[] race(List<Tuning.Rule> candidates, long count) {
        List<Runnable> calls = candidates.stream()
                .map(rule -> call(communicators.computeIfAbsent(rule, this::open), count))
                .toList();
        long[] repeats = new long[calls.size()];
        Arrays.fill(repeats, 1);
        boolean slow = fabric != null && fabric.isSlow();
        int batches = slow ? BATCHES_ON_SLOW_NETWORK : BATCHES;
        // On a slow network the first batch is the warm-up, and the median drops it.
        for (int quietRounds = 0; !slow && quietRounds < QUIET_ROUNDS; ) {
            round(calls, repeats);
            quietRounds = awaitJit() ? 0 : quietRounds + 1;
        }
        List<double[]> rounds =
                Stream.generate(() -> round(calls, repeats)).limit(batches).toList();
        return IntStream.range(0, calls.size())
                .mapToDouble(i -> Stats.median(rounds, i))
                .toArray();
    }

    /** Times one batch of each call, and sizes the next. */
    private double[] round(List<Runnable> calls, long[] repeats) {
        double[] nanos = new double[calls.size()];
        for (int i = 0; i < nanos.length; i++) {
            nanos[i] = time(calls.get(i), repeats[i]);
            repeats[i] = Math.clamp((long) (BATCH_NANOS / nanos[i]), 1, 30 * repeats[i]);
        }
        return nanos;
    }

    /** Leaves the cores to the compilers while any has work, and returns whether one had. */
    private boolean awaitJit() {
        boolean waited = false;
        while (world.allReduce(System.nanoTime() - warmUpDeadlineNanos < 0 && Jit.isCompiling(), ReduceOp.OR)) {
            LockSupport.parkNanos(BATCH_NANOS * 5);
            waited = true;
        }
        return waited;
    }

    private double time(Runnable call, long repeats) {
        world.barrier();
        long start = System.nanoTime();
        for (long i = 0; i < repeats; i++) {
            call.run();
        }
        return world.allReduce((System.nanoTime() - start + 1.0) / (double) repeats, ReduceOp.MAX);
    }

    private Communicator open(Tuning.Rule rule) {
        Config config = UNSTEERED.with("algorithm", rule.algorithm());
        if (rule.channels() != Settings.AUTO) {
            config = config.with("channels", "" + rule.channels()).with("chunk", "" + rule.chunkBytes());
        }
        return fabric == null ? Jccl.init(config) : openKnowingNetwork(config);
    }

    /** The network shapes an algorithm, so it must be in force as it will be under the file. Hosts may share no folder. */
    private Communicator openKnowingNetwork(Config config) {
        try {
            Path file = Files.createTempFile("jccl-network", ".json");
            try {
                Files.writeString(file, TuningFile.format(Tuning.NONE.with(fabric)));
                return Jccl.init(config.with("tuning", file.toString()));
            } finally {
                Files.delete(file);
            }
        } catch (IOException failure) {
            throw new JcclException(
                    "cannot write a temporary file: " + failure
                            + ". Set java.io.tmpdir to a folder that may be written",
                    failure);
        }
    }

    private Runnable call(Communicator on, long count) {
        Span in = send.slice(0, collective.scatters() ? count * on.size() : count);
        Span out = recv.slice(0, collective.gathers() ? count * on.size() : count);
        return switch (collective) {
            case BARRIER -> on::barrier;
            case BROADCAST -> () -> on.broadcast(out, 0);
            case ALL_REDUCE -> () -> on.allReduce(in, out, ReduceOp.SUM);
            case REDUCE -> () -> on.reduce(in, out, ReduceOp.SUM, 0);
            case SCAN -> () -> on.scan(in, out, ReduceOp.SUM);
            case EXCLUSIVE_SCAN -> () -> on.exclusiveScan(in, out, ReduceOp.SUM);
            case REDUCE_SCATTER -> () -> on.reduceScatter(in, out, ReduceOp.SUM);
            case SCATTER -> () -> on.scatter(in, out, 0);
            case ALL_GATHER -> () -> on.allGather(in, out);
            case GATHER -> () -> on.gather(in, out, 0);
            case ALL_TO_ALL -> () -> on.allToAll(in, out);
        };
    }
}
