package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.internal.bench.Report.Environment;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of {@code jccl bench}, on every rank of a communicator. Rank 0 prints and writes the report. */
final class Benchmark {
    private final Communicator world;
    private final RunSettings settings;
    private final Environment environment;
    private final Rig rig;

    Benchmark(Communicator world, RunSettings settings, @Nullable Mpi mpi) {
        this.world = world;
        this.settings = settings;
        this.environment = Environment.of(world.size(), mpi);
        this.rig = new Rig(world, settings, mpi);
    }

    /** Returns whether every check passed. */
    boolean run(PrintWriter out, @Nullable Path reportPath) {
        List<List<BenchCase>> sweep = RowSeries.series(settings, world.size());
        if (reportPath != null) {
            new ReportFile(reportPath).requireWritable(world);
        }
        if (settings.mixed()) {
            MixedUse.run(world);
        }
        Experiment<?> experiment =
                settings.overlap() ? new OverlapExperiment(rig, settings) : new TimingExperiment(world, rig, settings);
        Report report = run(experiment, sweep, world.rank() == 0 ? out : new PrintWriter(Writer.nullWriter()));
        if (reportPath != null && world.rank() == 0) {
            new ReportFile(reportPath).write(report);
        }
        // A rank that left with a failing status would have the launcher kill rank 0 while it writes.
        world.barrier();
        return report.passed();
    }

    private <R> Report run(Experiment<R> experiment, List<List<BenchCase>> sweep, PrintWriter out) {
        Table<R> table = new Table<>(out, experiment.columns());
        Captions.heading(settings, environment).forEach(table::comment);
        table.heading();
        List<Row<R>> rows = new ArrayList<>();
        for (List<BenchCase> series : sweep) {
            try (Arena arena = Arena.ofShared()) {
                rig.allocate(arena, series.getFirst().type(), RowSeries.maxCount(series));
                if (settings.warmupIterations() == null) {
                    series.forEach(this::rehearse);
                }
                for (BenchCase row : series) {
                    rows.add(Row.of(row, experiment.measure(row)));
                    rig.release();
                    table.row(rows.getLast());
                }
            }
        }
        Report report = new Report(
                Report.FORMAT_VERSION,
                settings.testName(),
                environment,
                settings,
                rows,
                experiment.summarize(rows.stream().map(Row::figures).toList()),
                rig.jcclWrong(),
                rig.mpiWrong(),
                rig.notes());
        Captions.footer(report).forEach(table::comment);
        return report;
    }

    /**
     * Shows the JIT every size before any is timed. A branch first taken later would throw compiled code away, when
     * calls are too slow to earn it back.
     */
    private void rehearse(BenchCase row) {
        for (boolean inPlace : new boolean[] {false, true}) {
            rig.raceOf(rig.enter(row, inPlace)).runUntimed(2);
        }
        rig.release();
    }
}
