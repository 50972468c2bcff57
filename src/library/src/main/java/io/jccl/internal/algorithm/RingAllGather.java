package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntFunction;

/**
 * Each block travels once around the ring.
 *
 * <p>p − 1 steps; each rank sends p − 1 blocks.
 */
final class RingAllGather implements Algorithm {
    @Override
    public String name() {
        return "ring";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        around(steps, topology.ring(role.rank()), Slice.input(0), Slice::output);
    }

    static void around(Steps steps, Team ring, Slice own, IntFunction<Slice> blockOfRank) {
        steps.copy(own, blockOfRank.apply(ring.self()));
        if (ring.size() == 1) {
            return;
        }
        int next = ring.ahead(1);
        int previous = ring.behind(1);
        steps.send(next, own);
        for (int hop = 1; hop < ring.size() - 1; hop++) {
            steps.recvCopySend(previous, blockOfRank.apply(ring.behind(hop)), next);
        }
        steps.recv(previous, blockOfRank.apply(next));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.lap(topology, (double) bytes);
    }

    @Override
    public Cost skewedCost(Topology topology, long longestBytes, long meanBytes, Order order) {
        return Cost.skewedLap(topology, (double) longestBytes, (double) meanBytes);
    }

    @Override
    public boolean streams(boolean skewed) {
        return skewed;
    }
}
