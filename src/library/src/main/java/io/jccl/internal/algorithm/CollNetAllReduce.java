package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.stream.IntStream;

/**
 * Chunks go up a binary tree in each host, are reduced among the hosts' leaders by the network, and come down again.
 * While the network has one chunk, the next is on its way up and the last on its way down.
 *
 * <p>2 ⌊log m⌋ steps within a host, pipelined; between hosts ⌈log h⌉ steps of headers, and what the network takes.
 */
final class CollNetAllReduce implements Algorithm {
    private static final int MAX_CHUNKS = 8;

    @Override
    public String name() {
        return "collnet";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        Team host = levels.host();
        int position = host.position();
        int parent = host.rankAt((position - 1) / 2);
        int[] children = IntStream.of(2 * position + 1, 2 * position + 2)
                .filter(child -> child < host.size())
                .map(host::rankAt)
                .toArray();
        int depth = depthOf(position);
        int upRounds = 1 + depthOf(topology.maxPerHost() - 1);
        int networkRound = upRounds + Cost.log2Ceiling(topology.hosts());
        if (levels.isLeader()) {
            // MPI's allreduce hangs or corrupts data if ranks disagree on the call. So the leaders first run a barrier,
            // which compares their headers. Each leader has already compared headers with the ranks of its host.
            steps.inRound(upRounds);
            new DisseminationBarrier(2).among(steps, levels.leaders());
        }
        for (int chunk = 0; chunk < role.chunks(); chunk++) {
            Slice sum = Slice.input(chunk);
            Slice result = Slice.output(chunk);
            Slice staged = levels.isLeader() || children.length > 0 ? steps.scratchLike(sum) : sum;
            steps.inRound(chunk + upRounds - 1 - depth);
            for (int child : children) {
                steps.recvAppend(child, sum, staged);
                sum = staged;
            }
            if (levels.isLeader()) {
                steps.copy(sum, staged);
                if (topology.hosts() > 1) {
                    steps.inRound(chunk + networkRound);
                    steps.collNetReduce(staged);
                }
                steps.inRound(chunk + networkRound + 1);
                steps.copy(staged, result);
            } else {
                steps.nextRound();
                steps.send(parent, sum);
                steps.inRound(chunk + networkRound + depth);
                steps.recv(parent, result);
                steps.nextRound();
            }
            for (int child : children) {
                steps.send(child, levels.isLeader() ? staged : result);
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        // The network's algorithm is unknown, so assume the barrier and then recursive doubling.
        return Cost.step(0, (double) bytes)
                .times(2.0 * Cost.log2Ceiling(topology.maxPerHost()))
                .plus(Cost.step(1, 0).plus(Cost.step(1, (double) bytes)).times(Cost.log2Ceiling(topology.hosts())))
                .reducing((double) bytes * Cost.log2Ceiling(topology.ranks()));
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return Math.clamp(pieces, 1, MAX_CHUNKS);
    }

    @Override
    public int footprint(Topology topology) {
        return MAX_CHUNKS;
    }

    @Override
    public boolean sumsAtOwner(Topology topology) {
        return false;
    }

    @Override
    public boolean usesCollNet() {
        return true;
    }

    private static int depthOf(int position) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(position + 1);
    }
}
