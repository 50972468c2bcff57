package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Each leader collects its host's blocks, swaps them with the other leaders, and broadcasts them all to its host.
 *
 * <p>1 + ⌈log m⌉ steps within a host, and 1 step of h − 1 messages between hosts; each block enters each host once.
 */
final class HierarchicalAllGather implements Algorithm {
    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        Slice line = Slice.packed(steps.reserve(role.ranks()), role.ranks());
        Slice ofHost = levels.partOfHost(line, role.rank());
        steps.copy(Slice.input(0), ofHost.part(levels.host().position(), 1));
        steps.nextRound();
        if (levels.isLeader()) {
            levels.forEachFollower((position, follower) -> steps.recv(follower, ofHost.part(position, 1)));
            steps.nextRound();
            DirectAllToAll.exchange(steps, levels.leaders(), _ -> ofHost, leader -> levels.partOfHost(line, leader));
        } else {
            steps.send(levels.leader(), ofHost.part(levels.host().position(), 1));
            steps.nextRound();
        }
        BinomialBroadcast.among(steps, levels.host(), line);
        levels.forEachInLine((position, rank) -> steps.copy(line.part(position, 1), Slice.output(rank)));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        double all = (double) bytes * topology.ranks();
        return Hierarchy.withFollowers(topology, (double) bytes)
                .plus(Hierarchy.amongLeaders(topology, (double) bytes * topology.maxPerHost()))
                .plus(Hierarchy.withinHost(topology, all))
                .packing(all);
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * topology.ranks();
    }

    @Override
    public boolean packs() {
        return true;
    }
}
