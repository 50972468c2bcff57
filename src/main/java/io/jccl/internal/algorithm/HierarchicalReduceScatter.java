package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Each host reduces to its leader, each leader sends the others their hosts' parts, and hands out the blocks of its own.
 *
 * <p>1 + ⌈log m⌉ steps within a host, and 1 step of h − 1 messages between hosts; each block leaves each host once.
 */
final class HierarchicalReduceScatter implements Algorithm {
    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        Slice line = levels.packInput(steps);
        Slice ofHost = levels.reduceToLeader(steps, line);
        if (!levels.isLeader()) {
            Slice padded = Slice.packed(steps.reserve(1), 1);
            steps.recv(levels.leader(), padded);
            steps.copy(padded, Slice.output(0));
            return;
        }
        Slice result = steps.scratchLike(levels.partOfHost(line, role.rank()));
        DirectReduceScatter.among(steps, levels.leaders(), leader -> levels.partOfHost(ofHost, leader), result);
        steps.nextRound();
        levels.forEachFollower((position, follower) -> steps.send(follower, result.part(position, 1)));
        steps.copy(result.part(0, 1), Slice.output(0));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        double all = (double) bytes * topology.ranks();
        return new HierarchicalAllGather()
                .cost(topology, bytes, order)
                .reducing(all * (1 + Cost.log2Ceiling(topology.maxPerHost())));
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int footprint(Topology topology) {
        return 4 * topology.ranks();
    }

    @Override
    public boolean packs() {
        return true;
    }

    @Override
    public boolean sumsAtOwner(Topology topology) {
        return false;
    }
}
