package io.jccl.internal.plan;

import io.jccl.api.DataType;
import io.jccl.internal.plan.parse.Goal;
import io.jccl.internal.plan.parse.PlanFile;
import io.jccl.internal.plan.parse.Refusal;
import io.jccl.internal.plan.verify.Flow;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** A plan for people to read: a summary, or its data flow as a Graphviz graph. */
public final class PlanViews {
    private PlanViews() {}

    /** Bytes are for the size nearest to {@code wantedBytes} that the plan takes. */
    public static String summary(ProvedPlan plan, long wantedBytes) {
        PlanFile file = plan.file();
        long bytes = plan.nearestCounts(wantedBytes, DataType.INT8).getLast();
        long chunkBytes = bytes / plan.largerChunks();
        long[] sent = new long[plan.ranks()];
        long[] received = new long[plan.ranks()];
        long[] combined = new long[plan.ranks()];
        for (Flow flow : plan.flows()) {
            if (flow.isTransfer()) {
                sent[flow.operands().getFirst().rank] += chunkBytes;
                received[flow.rank] += chunkBytes;
            } else if (!flow.isInput()) {
                combined[flow.rank] += chunkBytes;
            }
        }
        StringBuilder text = new StringBuilder();
        BiConsumer<String, Object> line =
                (label, value) -> text.append(String.format(Locale.ROOT, "%-12s%s%n", label, value));
        line.accept("name", Refusal.printable(plan.name()));
        line.accept(
                "collective",
                Refusal.printable(plan.collective())
                        + (plan.inPlace()
                                ? ", in place"
                                : plan.allows(true) ? ", in or out of place" : ", out of place")
                        + (plan.goal() == Goal.NONE ? " (no result to check)" : ""));
        line.accept("ranks", plan.ranks());
        line.accept("chunks", plan.inputChunks() + " in, " + plan.outputChunks() + " out");
        line.accept(
                "sizes",
                "multiples of " + (long) file.sizedChunks() * file.alignmentBytes() + " bytes, from " + file.minBytes()
                        + (file.maxBytes() == Long.MAX_VALUE ? "" : " to " + file.maxBytes()));
        line.accept(
                "steps",
                plan.flows().stream().mapToInt(flow -> flow.level).max().orElse(0));
        text.append(String.format(
                Locale.ROOT,
                "%nBytes moved when the larger buffer has %d:%n%6s %8s %14s %14s %14s%n",
                bytes,
                "rank",
                "blocks",
                "sent",
                "received",
                "combined"));
        for (int rank = 0; rank < plan.ranks(); rank++) {
            text.append(String.format(
                    Locale.ROOT,
                    "%6d %8d %14d %14d %14d%n",
                    rank,
                    file.blocksByRank().get(rank).size(),
                    sent[rank],
                    received[rank],
                    combined[rank]));
        }
        return text.toString();
    }

    /** A box for each rank, with its inputs, sums and outputs. Arrows between boxes are transfers. */
    public static String dot(ProvedPlan plan) {
        String title = Refusal.printable(plan.name())
                .replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("&", "&amp;");
        StringBuilder nodes = new StringBuilder("digraph plan {\n  label=\"" + title + "\";\n  labelloc=t;\n");
        StringBuilder edges = new StringBuilder();
        Map<Integer, List<Flow>> flowsByRank = plan.flows().stream().collect(Collectors.groupingBy(flow -> flow.rank));
        for (int rank = 0; rank < plan.ranks(); rank++) {
            nodes.append("  subgraph cluster_" + rank + " {\n    label=\"rank " + rank + "\";\n");
            for (Flow flow : flowsByRank.getOrDefault(rank, List.of())) {
                String look = flow.isInput()
                        ? "shape=box, label=\"in " + flow.inputChunk + "\""
                        : flow.isTransfer() ? "shape=point" : "shape=circle, label=\"+\"";
                nodes.append("    f" + flow.id + " [" + look + "];\n");
                flow.operands()
                        .forEach(operand -> edges.append("  f" + operand.id + " -> f" + flow.id
                                + (flow.isTransfer() ? " [color=blue]" : "") + ";\n"));
            }
            for (int chunk = 0; chunk < plan.outputChunks(); chunk++) {
                Flow output = plan.outputsOf(rank).get(chunk);
                if (output != null) {
                    nodes.append(
                            "    o" + rank + "_" + chunk + " [shape=box, style=bold, label=\"out " + chunk + "\"];\n");
                    edges.append("  f" + output.id + " -> o" + rank + "_" + chunk + ";\n");
                }
            }
            nodes.append("  }\n");
        }
        return nodes.append(edges).append("}\n").toString();
    }
}
