package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Everyone sends its block to everyone, several peers at a time.
 *
 * <p>1 step of p − 1 messages; each rank sends p − 1 blocks.
 */
final class DirectAllGather implements Algorithm {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        DirectAllToAll.exchange(steps, topology.everyone(role.rank()), peer -> Slice.input(0), Slice::output);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, topology.maxPerHost(), (double) bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * Math.min(topology.ranks(), DirectAllToAll.PEERS_IN_FLIGHT);
    }

    @Override
    public boolean movesDirectly() {
        return true;
    }
}
