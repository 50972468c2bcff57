package io.jccl.internal.bench.reproduce;

import io.jccl.internal.bench.reproduce.Results.Reports;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The results in Markdown. */
final class Tables {
    static final String NOTHING = "-";
    private static final double MOST_ADDED_SECONDS = 0.4;
    private static final String SIZES = Size.ALL.stream().map(Size::label).collect(Collectors.joining(" | "));

    private final Results results;
    private final List<String> lines = new ArrayList<>();

    private Tables(Results results) {
        this.results = results;
    }

    static String of(Results results, List<Target> targets) {
        Tables tables = new Tables(results);
        tables.ratios(targets);
        tables.times();
        tables.startUp();
        tables.memcpy();
        return String.join("\n", tables.lines).strip() + "\n";
    }

    private void ratios(List<Target> targets) {
        heading(
                "MPI's time over jccl's: medians over the runs, out of place but for one column",
                "Case | " + SIZES + " | Mean | Least | In-place mean | Target | Met | Runs");
        List<String> missing = new ArrayList<>();
        for (Target target : targets) {
            Reports reports = results.reports(target.name());
            if (reports.runs().isEmpty()) {
                missing.add(target.name());
                continue;
            }
            IntToDoubleFunction ratio = size -> reports.atSize(size, "mpi/ratio");
            double mean = reports.meanRatio("out_of_place");
            double least = bySize(ratio).filter(Double::isFinite).min().orElse(Double.NaN);
            row(
                    target.name(),
                    cells(ratio),
                    decimal(mean),
                    decimal(least),
                    decimal(reports.meanRatio("in_place")),
                    target.text(),
                    target.verdict(mean, least),
                    String.valueOf(reports.runs().size()));
        }
        if (!missing.isEmpty()) {
            lines.addAll(List.of("", "No runs: " + String.join(", ", missing) + "."));
        }
    }

    private void times() {
        heading("Microseconds for one call", "Case | " + SIZES);
        for (String name : List.of("allreduce-default", "alltoall-default", "pingpong-default", "barrier-default")) {
            Reports reports = results.reports(name);
            row(name, cells(size -> reports.atSize(size, "time_us")));
            row("MPI beside it", cells(size -> reports.atSize(size, "mpi/time_us")));
        }
    }

    private void startUp() {
        heading(
                "Start-up in seconds, on the slower of 2 ranks",
                "`MPI.Init` | `Jccl.init()` | Added | Target | Met | Runs");
        List<List<Double>> runs = results.numbers("startup-jccl");
        double bare = slowest(results.numbers("startup-mpi"));
        double added = slowest(runs) - bare;
        row(
                decimal(bare),
                decimal(slowest(runs)),
                decimal(added),
                "under " + MOST_ADDED_SECONDS,
                Double.isNaN(added) ? NOTHING : verdict(added < MOST_ADDED_SECONDS),
                String.valueOf(runs.size()));
    }

    private static double slowest(List<List<Double>> runs) {
        return Results.median(runs.stream().mapToDouble(Collections::max));
    }

    private void memcpy() {
        heading("memcpy on one core, in GB/s", SIZES + " | Runs");
        row(
                cells(results::memcpyGbPerS),
                String.valueOf(results.numbers("memcpy").size()));
    }

    private void heading(String title, String columns) {
        lines.addAll(List.of("", "## " + title, ""));
        row(columns);
        lines.add("|" + "---|".repeat(columns.split("\\|", -1).length));
    }

    private void row(String... cells) {
        lines.add("| " + String.join(" | ", cells) + " |");
    }

    private static DoubleStream bySize(IntToDoubleFunction figure) {
        return IntStream.range(0, Size.ALL.size()).mapToDouble(figure);
    }

    private static String cells(IntToDoubleFunction figure) {
        return bySize(figure).mapToObj(Tables::decimal).collect(Collectors.joining(" | "));
    }

    static String decimal(double value) {
        return Double.isNaN(value) ? NOTHING : String.format(Locale.ROOT, value < 100 ? "%.2f" : "%.0f", value);
    }

    static String verdict(boolean met) {
        return met ? "yes" : "**no**";
    }
}
