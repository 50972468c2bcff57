package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * For short blocks: each leader gathers its host's blocks, and the leaders then gather up a tree.
 *
 * <p>⌈log<sub>8</sub> m⌉ steps within a host, and ⌈log<sub>k</sub> h⌉ between hosts; one message leaves each host.
 */
final class HierarchicalGather implements Algorithm {
    private final BinomialGather between;

    HierarchicalGather(BinomialGather between) {
        this.between = between;
    }

    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public List<HierarchicalGather> variants(Topology topology) {
        return between.variants(topology.onePerHost()).stream()
                .map(HierarchicalGather::new)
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
        steps.copy(Slice.input(0), line.byBlock().part(0, 1));
        BinomialGather.up(steps, levels.hostTree(), line.byBlock());
        if (levels.isLeader()) {
            BinomialGather.up(steps, hosts, line);
        }
        if (role.rank() == role.root()) {
            line.unpack(steps, levels.rankAtBlock());
        }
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
