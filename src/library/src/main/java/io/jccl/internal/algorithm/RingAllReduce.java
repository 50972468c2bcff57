package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * A reduce-scatter and then an allgather around one ring.
 *
 * <p>2 (p − 1) steps; each rank sends 2n (p − 1) / p bytes, the least possible.
 */
final class RingAllReduce implements Algorithm {
    @Override
    public String name() {
        return "ring";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team ring = topology.ring(role.rank());
        Slice own = Slice.output(role.rank());
        RingReduceScatter.around(steps, ring, Slice::input, own);
        steps.nextRound();
        RingAllGather.around(steps, ring, own, Slice::output);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        double block = (double) bytes / topology.ranks();
        return Cost.lap(topology, block).times(2).reducing(bytes - block);
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return topology.ranks();
    }
}
