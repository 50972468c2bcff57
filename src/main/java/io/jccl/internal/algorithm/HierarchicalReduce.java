package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * A binomial tree within each host, and then one over the hosts' leaders.
 *
 * <p>⌈log m⌉ steps within a host and ⌈log h⌉ between hosts; one partial result leaves each host.
 */
final class HierarchicalReduce implements Algorithm {
    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        Slice ofHost = levels.reduceToLeader(steps, Slice.input(0));
        if (levels.isLeader()) {
            BinomialReduce.among(
                    steps,
                    levels.leaders(),
                    ofHost,
                    role.rank() == role.root() ? Slice.output(0) : steps.scratchLike(ofHost));
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Hierarchy.withinHost(topology, (double) bytes)
                .plus(Hierarchy.betweenHosts(topology, (double) bytes))
                .reducing((double) bytes * Cost.log2Ceiling(topology.ranks()));
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int footprint(Topology topology) {
        return 4 + Cost.log2Ceiling(topology.ranks());
    }
}
