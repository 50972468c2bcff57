package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * For short blocks: the leaders scatter down a tree, and each leader then scatters its host's blocks.
 *
 * <p>⌈log<sub>k</sub> h⌉ steps between hosts, and ⌈log<sub>8</sub> m⌉ within one; one message enters each host.
 */
final class HierarchicalScatter implements Algorithm {
    private final BinomialScatter between;

    HierarchicalScatter(BinomialScatter between) {
        this.between = between;
    }

    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public List<HierarchicalScatter> variants(Topology topology) {
        return between.variants(topology.onePerHost()).stream()
                .map(HierarchicalScatter::new)
                .toList();
    }

    @Override
    public String variant() {
        return Hierarchy.describe(1, between);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        KnomialTree hosts = between.tree(levels.leaders());
        Line line = levels.reserveLine(steps, levels.isLeader() ? hosts.width(0) : 1);
        if (role.rank() == role.root()) {
            line.pack(steps, levels.rankAtBlock());
        }
        if (levels.isLeader()) {
            BinomialScatter.down(steps, hosts, line);
        }
        BinomialScatter.down(steps, levels.hostTree(), line.byBlock());
        steps.copy(line.byBlock().part(0, 1), Slice.output(0));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Hierarchy.blocksWithinHost(topology, (double) bytes)
                .plus(Hierarchy.betweenHosts(topology, 1, between, bytes * topology.maxPerHost()));
    }

    @Override
    public int footprint(Topology topology) {
        return topology.ranks();
    }

    @Override
    public boolean packs() {
        return true;
    }
}
