package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * The root broadcasts each part to its leaders on the other hosts, and each gives it to its host.
 *
 * <p>Between the h hosts, the steps of {@code binomial}, {@code ring}, or a scatter and an allgather; then 1 within a
 * host. The data enters each host once.
 */
final class HierarchicalBroadcast extends HierarchicalInParts {

    HierarchicalBroadcast(int parts, TeamAlgorithm between) {
        super(parts, between);
    }

    @Override
    public List<HierarchicalBroadcast> variants(Topology topology) {
        return Hierarchy.variants(
                topology,
                List.of(new BinomialBroadcast(2), new ScatterBroadcast(2), new RingBroadcast()),
                HierarchicalBroadcast::new);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        Slice data = Slice.output(0, role.chunks());
        // On its own host the root leads every part, as it has them all.
        boolean withRoot = levels.leader() == role.root();
        steps.sideBySide(parts, part -> {
            if (withRoot ? levels.isLeader() : levels.leads(part)) {
                between.among(
                        steps, levels.leadersOf(part).withFirst(role.root()), Slice.NOTHING, data.share(part, parts));
            }
        });
        levels.broadcastFromLeaders(steps, data, withRoot ? 1 : parts);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Hierarchy.betweenHosts(topology, parts, between, bytes)
                .plus(Hierarchy.withinHost(topology, parts, (double) bytes));
    }

    @Override
    public boolean streams(boolean skewed) {
        return between.streams(skewed);
    }
}
