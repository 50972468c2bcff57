package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Each host's ranks report to their leader, the leaders meet by dissemination, and each releases its host.
 *
 * <p>2 steps within a host, and ⌈log<sub>k</sub> h⌉ between hosts.
 */
final class HierarchicalBarrier implements Algorithm {
    private final DisseminationBarrier between;

    HierarchicalBarrier(DisseminationBarrier between) {
        this.between = between;
    }

    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public List<HierarchicalBarrier> variants(Topology topology) {
        return between.variants(topology.onePerHost()).stream()
                .map(HierarchicalBarrier::new)
                .toList();
    }

    @Override
    public String variant() {
        return Hierarchy.describe(1, between);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        if (!levels.isLeader()) {
            steps.send(levels.leader(), Slice.NOTHING);
            steps.recv(levels.leader(), Slice.NOTHING);
            return;
        }
        for (int place = 1; place < levels.host().size(); place++) {
            steps.recv(levels.host().rankAt(place), Slice.NOTHING);
        }
        steps.nextRound();
        between.among(steps, levels.leaders());
        for (int place = 1; place < levels.host().size(); place++) {
            steps.send(levels.host().rankAt(place), Slice.NOTHING);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.exchange(topology.maxPerHost() - 1, 0, 0)
                .times(2)
                .plus(Hierarchy.betweenHosts(topology, 1, between, 0));
    }
}
