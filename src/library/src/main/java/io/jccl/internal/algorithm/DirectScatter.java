package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * The root sends every rank its block.
 *
 * <p>1 step; the root moves p − 1 blocks, several at a time.
 */
final class DirectScatter implements Algorithm {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        if (role.rank() != role.root()) {
            steps.recv(role.root(), Slice.output(0));
            return;
        }
        steps.copy(Slice.input(role.root()), Slice.output(0));
        DirectGather.forEachPeer(steps, topology.everyone(role.root()), peer -> steps.send(peer, Slice.input(peer)));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, 1, (double) bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return DirectAllToAll.peersInFlight(topology);
    }

    @Override
    public boolean movesDirectly() {
        return true;
    }

    @Override
    public boolean streams(boolean skewed) {
        return true;
    }
}
