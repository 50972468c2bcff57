package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code jccl bench patterns}, on every rank of a communicator. Rank 0 prints and writes the report. */
final class PatternBenchmark {
    static final String NAME = "patterns";

    private static final String MPI_JAR_PATTERNS = "io.jccl.internal.bench.mpijar.MpiJarPatterns";
    private static final int BATCHES = 31;
    private static final long MIN_WARM_UP_NANOS = 1_500_000_000L;
    private static final long MAX_WARM_UP_NANOS = 6_000_000_000L;

    /** MPI's figures are null without {@code --compare}, and those by hand where there is nothing to pack. */
    record Figures(
            Pattern pattern,
            double timeUs,
            @Nullable Double mpiTimeUs,
            @Nullable Double ratio,
            @Nullable Double handTimeUs,
            @Nullable Double handRatio,
            long wrong) {}

    record PatternReport(
            int formatVersion, String test, Report.Environment environment, List<Figures> rows, long wrong) {}

    private static final List<Column<Figures>> COLUMNS = List.of(
            new Column<>("", "pattern", "", 18, Figures::pattern),
            Column.time("", "time", Figures::timeUs),
            Column.wrong("", Figures::wrong),
            Column.time("", "MPI", Figures::mpiTimeUs),
            new Column<>("", "ratio", "", 6, Figures::ratio),
            Column.time("", "by hand", Figures::handTimeUs),
            new Column<>("", "ratio", "", 6, Figures::handRatio));

    private final Communicator world;
    private final Consensus ranks;
    private final RunSettings settings;
    private final @Nullable PatternPeer peer;

    PatternBenchmark(Communicator world, RunSettings settings, @Nullable PatternPeer peer) {
        this.world = world;
        this.ranks = new Consensus(world);
        this.settings = settings;
        this.peer = peer;
    }

    /** Loads MPI's side by name, since mpi.jar may be absent at run time. */
    static PatternPeer mpiJar() {
        try {
            return Class.forName(MPI_JAR_PATTERNS)
                    .asSubclass(PatternPeer.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError missing) {
            throw new UsageException(
                    "patterns --compare calls MPI through mpi.jar, which this launcher's MPI does not have");
        }
    }

    /** Returns whether every check passed. */
    boolean run(List<Pattern> patterns, Report.Environment environment, PrintWriter out, @Nullable Path reportPath) {

        SuiteTable<Figures> table = new SuiteTable<>(
                world,
                out,
                reportPath,
                COLUMNS,
                NAME + ": " + world.size() + " ranks"
                        + (environment.mpi() == null ? "" : ", beside " + environment.mpi()));
        List<Figures> rows = new ArrayList<>();
        for (Pattern pattern : patterns) {
            Figures figures = measure(pattern, pattern.on(world, Arena.ofAuto()));
            rows.add(figures);
            table.print(figures);
        }
        if (patterns.contains(Pattern.EXCHANGE) && world.rank() == 0) {
            table.printLine(String.format(
                    Locale.ROOT,
                    "# Messages for each rank in an exchange : %.1f at 16 thread ranks, %.1f at 256",
                    GridPatterns.messagesInAnExchange(16),
                    GridPatterns.messagesInAnExchange(256)));
        }
        long wrong = rows.stream().mapToLong(Figures::wrong).sum();
        return table.finish(wrong, new PatternReport(Report.FORMAT_VERSION, NAME, environment, rows, wrong));
    }

    private Figures measure(Pattern pattern, Workload workload) {
        int iterations = settings.iterations() == null ? pattern.iterations : settings.iterations();
        List<Runnable> sides = Stream.of(
                        workload.jccl(), peer == null ? null : workload.mpi().apply(peer), workload.hand())
                .filter(Objects::nonNull)
                .toList();
        int hand = sides.size() - 1;
        long startNanos = System.nanoTime();
        for (int round = 0; needsWarmUp(round, System.nanoTime() - startNanos); round++) {
            sides.forEach(side -> micros(workload, side, iterations, 0));
        }
        List<double[]> rounds = Stream.generate(() -> sides.stream()
                        .mapToDouble(side -> micros(workload, side, iterations, workload.lateNanos()))
                        .toArray())
                .limit(settings.batches() == null ? BATCHES : settings.batches())
                .toList();
        workload.fill().accept(world.rank() + 1);
        workload.jccl().run();
        return new Figures(
                pattern,
                Stats.median(rounds, 0),
                peer == null ? null : Stats.median(rounds, 1),
                peer == null ? null : Stats.medianRatio(rounds, 1),
                workload.hand() == null ? null : Stats.median(rounds, hand),
                workload.hand() == null ? null : Stats.medianRatio(rounds, hand),
                ranks.sum(!settings.check() || workload.isRight().getAsBoolean() ? 0 : 1));
    }

    private boolean needsWarmUp(int round, long spentNanos) {
        return settings.warmupIterations() != null
                ? round < settings.warmupIterations()
                : ranks.any(spentNanos < MIN_WARM_UP_NANOS || (spentNanos < MAX_WARM_UP_NANOS && Jit.isCompiling()));
    }

    /** One iteration's time in one batch: the slowest rank's, or rank 0's if it starts {@code lateNanos} late. */
    private double micros(Workload workload, Runnable side, int iterations, long lateNanos) {
        // Zeros, because repeated sums of anything else could overflow.
        workload.fill().accept(0);
        world.barrier();
        long startNanos = System.nanoTime() + (world.rank() == 0 ? lateNanos : 0);
        while (System.nanoTime() - startNanos < 0) {
            Thread.onSpinWait();
        }
        for (int i = 0; i < iterations; i++) {
            side.run();
        }
        long nanos = System.nanoTime() - startNanos;
        return (double) ranks.max(lateNanos == 0 || world.rank() == 0 ? nanos : 0) / 1e3 / iterations;
    }
}
