package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;
import java.util.stream.Stream;

/**
 * For short blocks: each leader collects all that its host sends, so that one message goes from each host to each
 * other, and hands out what comes back.
 *
 * <p>2 steps within a host, and 1 step of h − 1 messages between hosts, where a direct exchange sends m² (h − 1).
 */
final class HierarchicalAllToAll implements Algorithm {
    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        int ranks = role.ranks();
        Slice own = levels.packInput(steps);
        Slice arrived = Slice.packed(steps.reserve(ranks), ranks);
        if (levels.isLeader()) {
            relay(steps, levels, own, arrived);
        } else {
            steps.send(levels.leader(), own);
            steps.recv(levels.leader(), arrived);
        }
        levels.forEachInLine((position, rank) -> steps.copy(arrived.part(position, 1), Slice.output(rank)));
    }

    /** Between hosts, blocks are ordered by receiver and then by sender. */
    private static void relay(Steps steps, Hierarchy levels, Slice own, Slice arrived) {
        int ranks = own.width();
        int members = levels.host().size();
        List<Slice> lines = Stream.concat(
                        Stream.of(own),
                        Stream.generate(() -> Slice.packed(steps.reserve(ranks), ranks))
                                .limit(members - 1L))
                .toList();
        Slice outgoing = Slice.packed(steps.reserve(members * ranks), members * ranks);
        Slice incoming = Slice.packed(steps.reserve(members * ranks), members * ranks);
        levels.forEachFollower((member, follower) -> steps.recv(follower, lines.get(member)));
        for (int i = 0; i < outgoing.width(); i++) {
            steps.copy(lines.get(i % members).part(i / members, 1), outgoing.part(i, 1));
        }
        steps.nextRound();
        DirectAllToAll.exchange(
                steps,
                levels.leaders(),
                leader -> levels.partOfHost(outgoing, leader),
                leader -> levels.partOfHost(incoming, leader));
        steps.nextRound();
        for (int position = 0; position < levels.leaders().size(); position++) {
            int leader = levels.leaders().rankAt(position);
            Slice fromHost = levels.partOfHost(incoming, leader);
            int senders = fromHost.width() / members;
            for (int member = 0; member < members; member++) {
                steps.copy(
                        fromHost.part(member * senders, senders),
                        levels.partOfHost(member == 0 ? arrived : lines.get(member), leader));
            }
        }
        steps.nextRound();
        levels.forEachFollower((member, follower) -> steps.send(follower, lines.get(member)));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int members = topology.maxPerHost();
        double ofRank = (double) bytes * topology.ranks();
        return Hierarchy.withFollowers(topology, ofRank)
                .times(2)
                .plus(Hierarchy.amongLeaders(topology, (double) bytes * members * members))
                .packing(ofRank * (2 + 2.0 * members));
    }

    @Override
    public int footprint(Topology topology) {
        return (2 + 3 * topology.maxPerHost()) * topology.ranks();
    }

    @Override
    public boolean packs() {
        return true;
    }
}
