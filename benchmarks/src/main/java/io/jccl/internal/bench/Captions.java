package io.jccl.internal.bench;

import io.jccl.internal.bench.Report.Environment;
import io.jccl.internal.plan.parse.Refusal;
import java.util.ArrayList;
import java.util.List;

/** The comments above and below the table. */
final class Captions {
    private Captions() {}

    static List<String> heading(RunSettings settings, Environment environment) {
        List<String> lines = new ArrayList<>();
        lines.add("jccl bench " + settings.testName() + ": ranks " + environment.ranks() + ", mode " + settings.mode()
                + ", buffers " + settings.buffers() + ", agg iters " + settings.callsPerIteration() + ", Java "
                + environment.java());
        if (settings.plan() != null) {
            lines.add("Plan: " + Refusal.printable(settings.plan().name()));
        }
        if (!environment.jcclSettings().isEmpty()) {
            lines.add("Settings: "
                    + Choices.list(List.copyOf(environment.jcclSettings().entrySet())));
        }
        lines.add("Time is " + settings.average().description + ", the median over batches"
                + (settings.collective() == TimedCollective.PING_PONG ? ", for half a round trip" : ""));
        if (settings.link() != null && !settings.overlap()) {
            lines.add("Share is the limit over the time of one isolated iteration, on links of " + settings.link());
        }
        if (settings.warmupIterations() != null) {
            lines.add("-w " + settings.warmupIterations() + " replaces the warm-up that waits for the JIT");
        }
        if (environment.mpi() != null) {
            lines.add("MPI is " + environment.mpi() + " at THREAD_" + settings.threadLevel() + ", with "
                    + (settings.defersCalls() ? "non-blocking" : "blocking") + " calls"
                    + (settings.mode() == Mode.PREPARED ? ", not persistent ones" : ""));
            if (!settings.overlap()) {
                lines.add(
                        "Ratio is MPI's time over jccl's on the slowest rank, the median of pairs: above 1, jccl wins");
            }
        }
        lines.add("");
        return lines;
    }

    static List<String> footer(Report report) {
        List<String> lines = new ArrayList<>();
        boolean checked = report.settings().check();
        lines.add("Out of bounds values : " + (checked ? verdict(report.wrong()) : "N/A, not checked"));
        if (report.mpiWrong() > 0) {
            lines.add("MPI's wrong values   : " + verdict(report.mpiWrong()));
        }
        lines.addAll(report.summary().footer());
        lines.addAll(report.notes());
        return lines;
    }

    private static String verdict(long wrong) {
        return wrong + (wrong == 0 ? " OK" : " FAILED");
    }
}
