package io.jccl.internal.bench;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.internal.bench.Report.Environment;
import io.jccl.internal.bench.Rig.Entry;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code jccl bench wire}: how near the limit of the network several collectives come, in one launch. */
final class WireBenchmark {
    static final String NAME = "wire";
    static final List<Long> SIZES_BYTES = List.of(256L, 16L << 10, 256L << 10, 2L << 20);
    static final List<TimedCollective> USUAL = List.of(
            TimedCollective.ALL_REDUCE,
            TimedCollective.ALL_TO_ALL,
            TimedCollective.ALL_TO_ALL_V,
            TimedCollective.ALL_GATHER,
            TimedCollective.REDUCE_SCATTER,
            TimedCollective.BROADCAST,
            TimedCollective.REDUCE,
            TimedCollective.BARRIER);

    private static final int WARM_UP_CALLS = 40;
    private static final double WARM_UP_LIMIT_NANOS = 0.4e9;
    private static final double LONG_CALL_NANOS = 40e6;

    /** @param ratio MPI's time over jccl's */
    record Result(
            TimedCollective test,
            long sizeBytes,
            double limitUs,
            double timeUs,
            double share,
            @Nullable Double mpiTimeUs,
            @Nullable Double ratio,
            @Nullable Long wrong) {}

    record WireReport(
            int formatVersion, String test, Environment environment, Link link, List<Result> rows, long wrong) {}

    private static final List<Column<Result>> COLUMNS = List.of(
            new Column<>("", "test", "", 15, Result::test),
            new Column<>("", "size", "(B)", 11, Result::sizeBytes),
            Column.time("", "limit", Result::limitUs),
            Column.time("", "time", Result::timeUs),
            new Column<>("", "share", "", 6, Result::share),
            Column.time("", "MPI", Result::mpiTimeUs),
            new Column<>("", "ratio", "(x)", 6, Result::ratio),
            Column.wrong("", Result::wrong));

    private final Communicator world;
    private final RunSettings settings;
    private final @Nullable Mpi mpi;
    private final Link link;
    private final IsolatedTimer isolated;

    WireBenchmark(Communicator world, RunSettings settings, @Nullable Mpi mpi) {
        Link known = settings.link();
        if (known == null) {
            throw new UsageException("wire needs ranks on several hosts, and their link: run it under on-hosts --link, "
                    + "give --link RATE,DELAY, or set JCCL_TUNING to a file from jccl tune --network");
        }
        this.world = world;
        this.settings = settings;
        this.mpi = mpi;
        this.link = known;
        this.isolated = new IsolatedTimer(world, known, settings.callsPerIteration());
    }

    /** Returns whether every check passed. */
    boolean run(List<TimedCollective> collectives, PrintWriter out, @Nullable Path reportPath) {

        SuiteTable<Result> table = new SuiteTable<>(
                world, out, reportPath, COLUMNS, NAME + ": ranks " + world.size() + ", links of " + link);
        List<Result> results = new ArrayList<>();
        for (TimedCollective collective : collectives) {
            RunSettings ofCollective = settings.withCollective(collective);
            Rig rig = new Rig(world, ofCollective, mpi);
            for (List<BenchCase> series : RowSeries.series(ofCollective, world.size())) {
                try (Arena arena = Arena.ofShared()) {
                    rig.allocate(arena, series.getFirst().type(), RowSeries.maxCount(series));
                    for (BenchCase row : series) {
                        results.add(measure(rig, row.withEqualBlocks()));
                        rig.release();
                        table.print(results.getLast());
                    }
                }
            }
        }
        long wrong = results.stream()
                .map(Result::wrong)
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .sum();
        Environment environment = Environment.of(world.size(), mpi);
        return table.finish(wrong, new WireReport(Report.FORMAT_VERSION, NAME, environment, link, results, wrong));
    }

    private Result measure(Rig rig, BenchCase row) {
        List<Entry> entries = rig.enter(row, false);
        // The checked calls come first, so that they also open the connections.
        Long wrong = entries.stream()
                .map(rig::check)
                .filter(Objects::nonNull)
                .reduce(Long::sum)
                .orElse(null);
        double limitNanos = isolated.limitNanos(row);
        if (!link.toFabric().isSlow() || settings.warmupIterations() != null) {
            rig.warmUp(row, List.of(rig.raceOf(entries)));
        } else if (limitNanos < LONG_CALL_NANOS) {
            rig.raceOf(entries.subList(0, 1))
                    .runUntimed((int) Math.min(WARM_UP_CALLS, WARM_UP_LIMIT_NANOS / limitNanos));
        }
        IsolatedTimer.Figures figures = requireNonNull(isolated.measure(row, entries));
        Double mpiTimeUs = figures.mpiTimeUs();
        return new Result(
                row.collective(),
                row.sizeBytes(),
                figures.limitUs(),
                figures.timeUs(),
                figures.share(),
                mpiTimeUs,
                mpiTimeUs == null ? null : mpiTimeUs / figures.timeUs(),
                wrong);
    }
}
