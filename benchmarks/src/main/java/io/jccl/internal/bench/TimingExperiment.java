package io.jccl.internal.bench;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.jccl.api.Communicator;
import io.jccl.internal.bench.Rig.Entry;
import io.jccl.internal.bench.reproduce.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** nccl-tests' measurement: time and bandwidth, out of place and in place, and MPI's time beside them. */
final class TimingExperiment implements Experiment<TimingExperiment.Figures> {
    private static final String OUT_OF_PLACE = "out-of-place";
    private static final String IN_PLACE = "in-place";
    private static final String ISOLATED = "isolated";

    record Figures(
            @Nullable Placed outOfPlace,
            @Nullable Placed inPlace,
            @JsonInclude(JsonInclude.Include.NON_NULL) IsolatedTimer.@Nullable Figures isolated) {}

    record Placed(
            double timeUs,
            double algbwGbPerS,
            double busbwGbPerS,
            @Nullable Long wrong,
            int iterations,
            int batches,
            @Nullable Rival mpi) {}

    /** @param ratio the median, over pairs of neighbouring batches, of MPI's time over jccl's */
    record Rival(double timeUs, double ratio, @Nullable Long wrong) {}

    record Ratios(double geometricMean, double least, int rows) {}

    record Totals(
            double avgBusbwGbPerS,
            @Nullable Ratios outOfPlaceRatios,
            @Nullable Ratios inPlaceRatios) implements Summary {
        @Override
        public List<String> footer() {
            List<String> lines = new ArrayList<>();
            lines.add("Avg bus bandwidth    : " + Column.decimal(avgBusbwGbPerS, 4));
            describe(OUT_OF_PLACE, outOfPlaceRatios, lines);
            describe(IN_PLACE, inPlaceRatios, lines);
            return lines;
        }

        private static void describe(String placement, @Nullable Ratios ratios, List<String> lines) {
            if (ratios != null) {
                lines.add("Speed-up over MPI, " + placement + " : geometric mean "
                        + Column.decimal(ratios.geometricMean(), 2) + ", least " + Column.decimal(ratios.least(), 2));
            }
        }
    }

    private final Rig rig;
    private final RunSettings settings;
    private final @Nullable IsolatedTimer isolated;

    TimingExperiment(Communicator world, Rig rig, RunSettings settings) {
        Link link = settings.link();
        this.isolated = link == null ? null : new IsolatedTimer(world, link, settings.callsPerIteration());
        this.rig = rig;
        this.settings = settings;
    }

    @Override
    public List<Column<Figures>> columns() {
        List<Column<Figures>> columns = bothPlacements(TimingExperiment::jcclColumns);
        if (settings.compare()) {
            columns.addAll(bothPlacements(TimingExperiment::mpiColumns));
        }
        if (isolated != null) {
            columns.add(
                    Column.time(ISOLATED, "time", IsolatedTimer.Figures::timeUs).of(Figures::isolated));
            columns.add(new Column<>(ISOLATED, "share", "", 6, IsolatedTimer.Figures::share).of(Figures::isolated));
        }
        return columns;
    }

    private static List<Column<Figures>> bothPlacements(Function<String, List<Column<Placed>>> group) {
        List<Column<Figures>> columns = new ArrayList<>();
        group.apply(OUT_OF_PLACE).forEach(column -> columns.add(column.of(Figures::outOfPlace)));
        group.apply(IN_PLACE).forEach(column -> columns.add(column.of(Figures::inPlace)));
        return columns;
    }

    private static List<Column<Placed>> jcclColumns(String group) {
        return List.of(
                Column.time(group, "time", Placed::timeUs),
                new Column<>(group, "algbw", "(GB/s)", 7, Placed::algbwGbPerS),
                new Column<>(group, "busbw", "(GB/s)", 7, Placed::busbwGbPerS),
                Column.wrong(group, Placed::wrong));
    }

    private static List<Column<Placed>> mpiColumns(String placement) {
        String group = "MPI " + placement;
        return List.of(
                Column.time(group, "time", Rival::timeUs).of(Placed::mpi),
                new Column<>(group, "ratio", "(x)", 6, Rival::ratio).of(Placed::mpi),
                Column.wrong(group, Rival::wrong).of(Placed::mpi));
    }

    @Override
    public Figures measure(BenchCase row) {
        List<Entry> outOfPlace = rig.enter(row, false);
        List<Entry> inPlace = rig.enter(row, true);
        List<AlternatingBatches> races = Stream.of(outOfPlace, inPlace)
                .filter(entries -> !entries.isEmpty())
                .map(rig::raceOf)
                .toList();
        rig.warmUp(row, races);
        // All are timed before any is checked, which would give the JIT new work.
        List<AlternatingBatches.Result> results =
                races.stream().map(AlternatingBatches::measure).toList();
        IsolatedTimer.Figures alone = isolated == null
                ? null
                : isolated.measure(row, (outOfPlace.isEmpty() ? inPlace : outOfPlace).subList(0, 1));
        return new Figures(
                outOfPlace.isEmpty() ? null : checked(row, outOfPlace, results.getFirst()),
                inPlace.isEmpty() ? null : checked(row, inPlace, results.getLast()),
                alone);
    }

    private Placed checked(BenchCase row, List<Entry> entries, AlternatingBatches.Result result) {
        int callsPerIteration = row.collective() == TimedCollective.PING_PONG ? 2 : settings.callsPerIteration();
        double timeUs = result.shownMicros(0) / callsPerIteration;
        double algbwGbPerS = (double) row.sizeBytes() / timeUs / 1e3;
        Long wrong = rig.check(entries.getFirst());
        Rival mpi = entries.size() == 1
                ? null
                : new Rival(
                        result.shownMicros(1) / callsPerIteration,
                        result.median(round -> round.slowestNanos(1) / round.slowestNanos(0)),
                        rig.check(entries.getLast()));
        return new Placed(
                timeUs,
                algbwGbPerS,
                algbwGbPerS * row.collective().busFactor(row.ranks()),
                wrong,
                result.iterations(),
                result.rounds().size(),
                mpi);
    }

    @Override
    public Totals summarize(List<Figures> rows) {
        List<Placed> outOfPlace = present(rows, Figures::outOfPlace);
        List<Placed> inPlace = present(rows, Figures::inPlace);
        double avgBusbwGbPerS = Stream.concat(outOfPlace.stream(), inPlace.stream())
                .mapToDouble(Placed::busbwGbPerS)
                .average()
                .orElseThrow();
        return new Totals(avgBusbwGbPerS, ratios(outOfPlace), ratios(inPlace));
    }

    private static @Nullable Ratios ratios(List<Placed> rows) {
        double[] ratios = present(rows, Placed::mpi).stream()
                .mapToDouble(Rival::ratio)
                .sorted()
                .toArray();
        return ratios.length == 0
                ? null
                : new Ratios(Stats.geometricMean(Arrays.stream(ratios)), ratios[0], ratios.length);
    }

    private static <W, P> List<P> present(List<W> wholes, Function<W, @Nullable P> part) {
        return wholes.stream().map(part).filter(Objects::nonNull).toList();
    }
}
