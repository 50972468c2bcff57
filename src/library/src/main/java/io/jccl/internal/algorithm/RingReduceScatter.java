package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntFunction;

/**
 * Each block's partial result travels once around the ring, ending at its owner.
 *
 * <p>p − 1 steps; each rank sends p − 1 blocks.
 */
final class RingReduceScatter implements Algorithm {
    @Override
    public String name() {
        return "ring";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        around(steps, topology.ring(role.rank()), Slice::input, Slice.output(0));
    }

    static void around(Steps steps, Team ring, IntFunction<Slice> blockOfRank, Slice result) {
        Slice own = blockOfRank.apply(ring.self());
        if (ring.size() == 1) {
            steps.copy(own, result);
            return;
        }
        int next = ring.ahead(1);
        int previous = ring.behind(1);
        int spare = ring.size() > 2 ? steps.reserve(2) : 0;
        steps.send(next, blockOfRank.apply(previous));
        for (int hop = 2; hop < ring.size(); hop++) {
            Slice block = blockOfRank.apply(ring.behind(hop));
            steps.recvReduceSend(previous, block, Slice.scratch(spare + hop % 2, block), next);
        }
        steps.recvReduce(previous, own, result);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.lap(topology, (double) bytes).reducing((topology.ranks() - 1.0) * bytes);
    }

    @Override
    public Cost skewedCost(Topology topology, long longestBytes, long meanBytes, Order order) {
        return Cost.skewedLap(topology, (double) longestBytes, (double) meanBytes)
                .reducing((topology.ranks() - 1.0) * meanBytes);
    }

    @Override
    public boolean streams(boolean skewed) {
        return skewed;
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }
}
