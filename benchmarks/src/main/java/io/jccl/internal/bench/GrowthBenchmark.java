package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code jccl bench growth}: what each of many things costs, at n and at 10n. Ranks 0 and 1 do the work. */
final class GrowthBenchmark {
    static final String NAME = "growth";

    private static final int FACTOR = 10;
    private static final int BATCHES = 5;

    /** Times are for one item. The ratio is of the larger count's to the smaller's. */
    record Figures(Growth of, int count, double timeUs, double largeTimeUs, double ratio, long wrong) {}

    record GrowthReport(
            int formatVersion, String test, Report.Environment environment, List<Figures> rows, long wrong) {}

    private static final List<Column<Figures>> COLUMNS = List.of(
            new Column<>("", "each of", "", 21, Figures::of),
            new Column<>("", "n", "", 7, Figures::count),
            Column.time("", "at n", Figures::timeUs),
            Column.time("", "at 10n", Figures::largeTimeUs),
            new Column<>("", "ratio", "", 6, Figures::ratio),
            Column.wrong("", Figures::wrong));

    private final Communicator world;
    private final RunSettings settings;

    GrowthBenchmark(Communicator world, RunSettings settings) {
        this.world = world;
        this.settings = settings;
    }

    /** Returns whether every check passed. */
    boolean run(List<Growth> loads, Report.Environment environment, PrintWriter out, @Nullable Path reportPath) {
        if (world.size() < 2) {
            throw new UsageException("growth needs 2 ranks; give -np 2");
        }
        SuiteTable<Figures> table =
                new SuiteTable<>(world, out, reportPath, COLUMNS, NAME + ": " + world.size() + " ranks");
        List<Figures> rows = new ArrayList<>();
        try (Communicator pair = world.split(world.rank() < 2 ? 0 : -1, 0)) {
            for (int i = 0; pair != null && i < loads.size(); i++) {
                rows.add(measure(loads.get(i), pair));
                table.print(rows.getLast());
            }
        }
        long wrong =
                new Consensus(world).max(rows.stream().mapToLong(Figures::wrong).sum());
        return table.finish(wrong, new GrowthReport(Report.FORMAT_VERSION, NAME, environment, rows, wrong));
    }

    /** The two counts take turns, with as many items in each batch. The first round warms up. */
    private Figures measure(Growth growth, Communicator pair) {
        int count = settings.iterations() == null ? growth.smallCount : settings.iterations();
        int batches = settings.batches() == null ? BATCHES : settings.batches();
        double[][] micros = new double[batches][2];
        long wrong = 0;
        for (int round = -1; round < batches; round++) {
            for (int large = 0; large < 2; large++) {
                pair.barrier();
                long startNanos = System.nanoTime();
                for (int repeat = 0; repeat < (large == 1 ? 1 : FACTOR); repeat++) {
                    wrong += growth.load.run(pair, large == 1 ? FACTOR * count : count) ? 0 : 1;
                }
                micros[Math.max(0, round)][large] =
                        (double) pair.allReduce(System.nanoTime() - startNanos, ReduceOp.MAX) / 1e3 / FACTOR / count;
            }
        }
        List<double[]> rounds = List.of(micros);
        return new Figures(
                growth,
                count,
                Stats.median(rounds, 0),
                Stats.median(rounds, 1),
                Stats.medianRatio(rounds, 1),
                pair.allReduce(wrong, ReduceOp.SUM));
    }
}
