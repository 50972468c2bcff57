package io.jccl.internal.plan.lower;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Cost;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.plan.verify.Flow;
import io.jccl.internal.plan.verify.Proof;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A proved plan as an ordinary algorithm.
 *
 * <p>Plans are one-sided and MPI is not. But the result of a race-free plan depends only on its data flow, so signals,
 * packets and thread blocks can be dropped: a remote read becomes a send by the owner, a remote write a receive by the
 * owner, and each level of the flow is a round. Sums keep their operands, order and rank. The input is never written.
 */
public final class Lowering implements Algorithm {
    private final String name;
    private final List<List<@Nullable Flow>> outputsByRank;

    /** The flows that reach an output, in an order in which they can run. */
    private final List<Flow> live;

    /**
     * Maps a transfer to the sum that is its only use. That sum reads straight from the message, which saves a copy.
     */
    private final Map<Flow, Flow> fusedInto = new HashMap<>();

    private final int footprint;

    public Lowering(String name, Proof proof) {
        this.name = name;
        this.outputsByRank = proof.outputsByRank();
        Map<Flow, Integer> uses = new HashMap<>();
        Deque<Flow> unvisited = new ArrayDeque<>();
        outputsByRank.forEach(
                outputs -> outputs.stream().filter(Objects::nonNull).forEach(unvisited::add));
        while (!unvisited.isEmpty()) {
            Flow flow = unvisited.remove();
            if (uses.merge(flow, 1, Integer::sum) == 1) {
                unvisited.addAll(flow.operands());
            }
        }
        this.live = uses.keySet().stream()
                .sorted(Comparator.comparingInt(flow -> flow.id))
                .toList();
        int[] chunksOfRank = new int[outputsByRank.size()];
        for (Flow flow : live) {
            chunksOfRank[flow.rank]++;
            if (flow.second != null) {
                flow.operands().stream()
                        .filter(operand -> operand.isTransfer()
                                && operand.level == flow.level
                                && uses.getOrDefault(operand, 0) == 1)
                        .findFirst()
                        .ifPresent(transfer -> fusedInto.put(transfer, flow));
            }
        }
        this.footprint = Math.max(1, Arrays.stream(chunksOfRank).max().orElseThrow());
    }

    public List<Flow> live() {
        return live;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        List<@Nullable Flow> outputs = outputsByRank.get(role.rank());
        Map<Flow, Slice> homes = new HashMap<>();
        for (int chunk = 0; chunk < outputs.size(); chunk++) {
            Flow output = outputs.get(chunk);
            if (output != null && !output.isInput()) {
                homes.putIfAbsent(output, Slice.output(chunk));
            }
        }
        Function<Flow, Slice> home = flow -> flow.isInput()
                ? Slice.input(flow.inputChunk)
                : homes.computeIfAbsent(flow, _ -> Slice.packed(steps.reserve(1), 1));
        for (Flow flow : live) {
            if (!flow.isInput() && !fusedInto.containsKey(flow)) {
                steps.inRound(flow.level);
                write(steps, role.rank(), flow, home);
            }
        }
        for (int chunk = 0; chunk < outputs.size(); chunk++) {
            Flow output = outputs.get(chunk);
            if (output != null) {
                // A rank's own input is copied while the first messages are on their way.
                steps.inRound(Math.max(1, output.level));
                steps.copy(home.apply(output), Slice.output(chunk));
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        long transfers = live.stream().filter(Flow::isTransfer).count();
        double messages = (double) transfers / topology.ranks();
        return new Cost(
                live.stream().mapToInt(flow -> flow.level).max().orElse(0),
                0,
                messages,
                0,
                messages * (double) bytes,
                0);
    }

    @Override
    public int footprint(Topology topology) {
        return footprint;
    }

    private void write(Steps steps, int rank, Flow flow, Function<Flow, Slice> home) {
        Flow transfer = flow.isTransfer()
                ? flow
                : flow.operands().stream()
                        .filter(fusedInto::containsKey)
                        .findFirst()
                        .orElse(null);
        Flow sent = transfer == null ? null : transfer.first;
        if (sent != null && sent.rank == rank) {
            steps.send(flow.rank, home.apply(sent));
        }
        if (flow.rank != rank) {
            return;
        }
        Flow left = flow.operands().getFirst();
        Flow right = flow.operands().getLast();
        if (sent == null) {
            steps.reduce(home.apply(left), home.apply(right), home.apply(flow));
        } else if (flow.isTransfer()) {
            steps.recv(sent.rank, home.apply(flow));
        } else if (left.equals(transfer)) {
            steps.recvPrepend(sent.rank, home.apply(right), home.apply(flow));
        } else {
            steps.recvAppend(sent.rank, home.apply(left), home.apply(flow));
        }
    }

    @Override
    public boolean sumsAtOwner(Topology topology) {
        return false;
    }
}
