package io.jccl.internal.bench;

import io.jccl.internal.bench.Rig.Entry;
import io.jccl.internal.bench.reproduce.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How much of an allreduce is hidden when the caller starts it, computes or sleeps for as long, and then waits. */
final class OverlapExperiment implements Experiment<OverlapExperiment.Figures> {
    static final String NAME = "overlap";

    private static final int CALIBRATION_STEPS = 1 << 20;
    private static final int CALIBRATION_RUNS = 8;

    record Figures(Hidden jccl, @Nullable Hidden mpi) {}

    record Hidden(
            double timeUs,
            Beside compute,
            Beside sleep,
            @Nullable Long wrong) {}

    /** The other activity's time alone, the time of both together, and the fraction of the shorter that vanished. */
    record Beside(double aloneUs, double togetherUs, double hidden) {}

    record Totals(double meanHiddenByCompute, double meanHiddenBySleep) implements Summary {
        @Override
        public List<String> footer() {
            return List.of("Avg fraction hidden  : " + Column.decimal(meanHiddenByCompute, 2) + " by compute, "
                    + Column.decimal(meanHiddenBySleep, 2) + " by sleep");
        }
    }

    private final Rig rig;
    private final RunSettings settings;

    /** Kept, so that the JIT cannot drop the computation. */
    private long state = 1;

    OverlapExperiment(Rig rig, RunSettings settings) {
        this.rig = rig;
        this.settings = settings;
    }

    @Override
    public List<Column<Figures>> columns() {
        List<Column<Figures>> columns = new ArrayList<>(columns("jccl", Figures::jccl));
        if (settings.compare()) {
            columns.addAll(columns("MPI", Figures::mpi));
        }
        return columns;
    }

    private static List<Column<Figures>> columns(String side, Function<Figures, @Nullable Hidden> figures) {
        List<Column<Hidden>> columns = new ArrayList<>();
        columns.add(Column.time(side, "time", Hidden::timeUs));
        columns.add(Column.wrong(side, Hidden::wrong));
        besideColumns(side + " beside compute").forEach(column -> columns.add(column.of(Hidden::compute)));
        besideColumns(side + " beside sleep").forEach(column -> columns.add(column.of(Hidden::sleep)));
        return columns.stream().map(column -> column.of(figures)).toList();
    }

    private static List<Column<Beside>> besideColumns(String group) {
        return List.of(
                Column.time(group, "alone", Beside::aloneUs),
                Column.time(group, "together", Beside::togetherUs),
                new Column<>(group, "hidden", "(0-1)", 6, Beside::hidden));
    }

    @Override
    public Figures measure(BenchCase row) {
        List<Entry> entries = rig.enter(row, false);
        AlternatingBatches alone = rig.raceOf(entries);
        rig.warmUp(row, List.of(alone));
        AlternatingBatches.Result aloneResult = alone.measure();
        List<Hidden> sides = new ArrayList<>();
        for (int side = 0; side < entries.size(); side++) {
            sides.add(hidden(row, entries.get(side), aloneResult.shownMicros(side)));
        }
        return new Figures(sides.getFirst(), sides.size() == 1 ? null : sides.getLast());
    }

    private Hidden hidden(BenchCase row, Entry entry, double timeUs) {
        NonBlockingCall call = (NonBlockingCall) entry.iteration();
        long callNanos = Math.round(timeUs * 1e3);
        // A fixed amount of work: a loop that watched the clock would count the time that it lost to the transfer.
        long steps = Math.round((double) callNanos / nanosPerStep());
        AlternatingBatches computing = race(call, () -> compute(steps));
        AlternatingBatches sleeping = race(call, () -> LockSupport.parkNanos(callNanos));
        rig.warmUp(row, List.of(computing, sleeping));
        return new Hidden(timeUs, beside(computing.measure()), beside(sleeping.measure()), rig.check(entry));
    }

    private AlternatingBatches race(NonBlockingCall call, Runnable activity) {
        return rig.race(List.of(call, activity, () -> {
            call.start();
            activity.run();
            call.await();
        }));
    }

    private static Beside beside(AlternatingBatches.Result result) {
        return new Beside(
                result.shownMicros(1),
                result.shownMicros(2),
                result.median(round ->
                        Stats.fractionHidden(round.slowestNanos(0), round.slowestNanos(1), round.slowestNanos(2))));
    }

    private double nanosPerStep() {
        long bestNanos = Long.MAX_VALUE;
        for (int run = 0; run < CALIBRATION_RUNS; run++) {
            long startNanos = System.nanoTime();
            compute(CALIBRATION_STEPS);
            bestNanos = Math.min(bestNanos, System.nanoTime() - startNanos);
        }
        return (double) bestNanos / CALIBRATION_STEPS;
    }

    /** A dependent chain in registers: it takes the core and leaves memory to the transfer. */
    private void compute(long steps) {
        long bits = state;
        for (long step = 0; step < steps; step++) {
            bits = bits * bits + step;
        }
        state = bits;
    }

    @Override
    public Totals summarize(List<Figures> rows) {
        return new Totals(meanHidden(rows, Hidden::compute), meanHidden(rows, Hidden::sleep));
    }

    private static double meanHidden(List<Figures> rows, Function<Hidden, Beside> activity) {
        return rows.stream()
                .mapToDouble(row -> activity.apply(row.jccl()).hidden())
                .average()
                .orElseThrow();
    }
}
