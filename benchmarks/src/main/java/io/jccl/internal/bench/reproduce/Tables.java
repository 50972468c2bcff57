package io.jccl.internal.bench.reproduce;

import io.jccl.internal.bench.reproduce.SavedRuns.Reports;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The results in Markdown. */
final class Tables {
    static final String NOTHING = "-";

    private static final String SIZES =
            PublishedSize.ALL.stream().map(PublishedSize::label).collect(Collectors.joining(" | "));

    private static final String PATTERNS = "patterns-";

    private final SavedRuns results;
    private final List<String> lines = new ArrayList<>();

    private Tables(SavedRuns results) {
        this.results = results;
    }

    static String of(SavedRuns results, List<String> cases) {
        Tables tables = new Tables(results);
        tables.ratios(cases.stream().filter(name -> !name.startsWith(PATTERNS)).toList());
        tables.patterns(cases.stream().filter(name -> name.startsWith(PATTERNS)).toList());
        tables.times();
        tables.coldJobs();
        tables.memcpy();
        return String.join("\n", tables.lines).strip() + "\n";
    }

    private void ratios(List<String> cases) {
        heading(
                "MPI's time over jccl's: medians over the runs, out of place but for one column",
                "Case | " + SIZES + " | Mean | Least | In-place mean | Runs");
        List<String> missing = new ArrayList<>();
        for (String name : cases) {
            Reports reports = results.reports(name);
            if (reports.runs().isEmpty()) {
                missing.add(name);
                continue;
            }
            IntToDoubleFunction ratio = size -> reports.atSize(size, "mpi/ratio");
            double mean = reports.meanRatio("out_of_place");
            double least = bySize(ratio).filter(Double::isFinite).min().orElse(Double.NaN);
            row(
                    name,
                    cells(ratio),
                    decimal(mean),
                    decimal(least),
                    decimal(reports.meanRatio("in_place")),
                    String.valueOf(reports.runs().size()));
        }
        if (!missing.isEmpty()) {
            lines.addAll(List.of("", "No runs: " + String.join(", ", missing) + "."));
        }
    }

    private void patterns(List<String> cases) {
        heading(
                "Patterns: medians over the runs",
                "Case | Pattern | jccl, µs | MPI, µs | MPI's time over jccl's | Packing by hand over jccl's | Runs");
        for (String name : cases) {
            Reports reports = results.reports(name);
            int rows = reports.runs().isEmpty()
                    ? 0
                    : reports.runs().getFirst().path("rows").size();
            for (int index = 0; index < rows; index++) {
                String row = "/rows/" + index;
                row(
                        name,
                        reports.runs().getFirst().at(row + "/pattern").asText(),
                        decimal(reports.median(row + "/time_us")),
                        decimal(reports.median(row + "/mpi_time_us")),
                        decimal(reports.median(row + "/ratio")),
                        decimal(reports.median(row + "/hand_ratio")),
                        String.valueOf(reports.runs().size()));
            }
        }
    }

    private void times() {
        heading("Microseconds for one call", "Case | " + SIZES);
        for (String name : List.of(
                "allreduce-default",
                "allreduce-intel",
                "alltoall-default",
                "alltoall-intel",
                "pingpong-default",
                "barrier-default")) {
            Reports reports = results.reports(name);
            row(name, cells(size -> reports.atSize(size, "time_us")));
            row("MPI beside it", cells(size -> reports.atSize(size, "mpi/time_us")));
        }
    }

    private void coldJobs() {
        heading(
                "A short job in a fresh JVM: seconds until each mark",
                "Case | Started | First step | Early | End | Runs");
        for (String job : List.of("solver", "training")) {
            for (String name : List.of("cold-" + job + "-jccl", "cold-" + job + "-mpi")) {
                List<List<Double>> runs = results.numbers(name);
                String marks = IntStream.range(0, ColdJob.MARKS)
                        .mapToObj(mark -> decimal(SavedRuns.median(runs.stream().mapToDouble(run -> run.get(mark)))))
                        .collect(Collectors.joining(" | "));
                row(name, marks, String.valueOf(runs.size()));
            }
        }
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
        return IntStream.range(0, PublishedSize.ALL.size()).mapToDouble(figure);
    }

    private static String cells(IntToDoubleFunction figure) {
        return bySize(figure).mapToObj(Tables::decimal).collect(Collectors.joining(" | "));
    }

    static String decimal(double value) {
        return Double.isNaN(value) ? NOTHING : String.format(Locale.ROOT, value < 100 ? "%.2f" : "%.0f", value);
    }
}
