package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * A binomial tree over the hosts' leaders, and then one within each host.
 *
 * <p>⌈log h⌉ steps between hosts and ⌈log m⌉ within one; the data enters each host once.
 */
final class HierarchicalBroadcast implements Algorithm {
    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        if (levels.isLeader()) {
            BinomialBroadcast.among(steps, levels.leaders(), Slice.output(0));
        }
        BinomialBroadcast.among(steps, levels.host(), Slice.output(0));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Hierarchy.betweenHosts(topology, (double) bytes).plus(Hierarchy.withinHost(topology, (double) bytes));
    }

    @Override
    public int footprint(Topology topology) {
        return 2 + Cost.log2Ceiling(topology.ranks());
    }
}
