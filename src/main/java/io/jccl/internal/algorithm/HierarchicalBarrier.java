package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Each host's ranks report to their leader, the leaders meet by dissemination, and each releases its host.
 *
 * <p>2 steps within a host, and ⌈log h⌉ between hosts.
 */
final class HierarchicalBarrier implements Algorithm {
    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        if (!levels.isLeader()) {
            steps.send(levels.leader(), Slice.NOTHING);
            steps.recv(levels.leader(), Slice.NOTHING);
            return;
        }
        levels.forEachFollower((_, follower) -> steps.recv(follower, Slice.NOTHING));
        steps.nextRound();
        DisseminationBarrier.among(steps, levels.leaders());
        levels.forEachFollower((_, follower) -> steps.send(follower, Slice.NOTHING));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Hierarchy.withFollowers(topology, 0).times(2).plus(Hierarchy.betweenHosts(topology, 0));
    }
}
