package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.BiConsumer;

/**
 * A rank's place in the two levels of a cluster: among the m ranks of its host, and if it leads them, among the leaders
 * of the h hosts. Hosts may hold any numbers of ranks. A line is a block for each rank, host by host.
 */
record Hierarchy(Topology topology, Team host, Team leaders, Team line) {
    Hierarchy(Topology topology, Role role) {
        this(
                topology,
                topology.host(role.rank(), role.root()),
                topology.leaders(role.rank(), role.root()),
                topology.ring(role.rank()));
    }

    boolean isLeader() {
        return host.isFirst();
    }

    int leader() {
        return host.rankAt(0);
    }

    /** Visits the host's other ranks, with their positions in it. */
    void forEachFollower(BiConsumer<Integer, Integer> visitor) {
        for (int position = 1; position < host.size(); position++) {
            visitor.accept(position, host.rankAt(position));
        }
    }

    /** Visits all ranks, with their positions in a line. */
    void forEachInLine(BiConsumer<Integer, Integer> visitor) {
        for (int position = 0; position < line.size(); position++) {
            visitor.accept(position, line.rankAt(position));
        }
    }

    /** The part for {@code rank}'s host, of something with equally many chunks for each place in a line. */
    Slice partOfHost(Slice whole, int rank) {
        int each = whole.width() / line.size();
        int itsHost = topology.hostOf(rank);
        return whole.part(each * topology.ranksBefore(itsHost), each * topology.ranksOn(itsHost));
    }

    /** Copies the input's blocks into a line. */
    Slice packInput(Steps steps) {
        Slice packed = Slice.packed(steps.reserve(line.size()), line.size());
        forEachInLine((position, rank) -> steps.copy(Slice.input(rank), packed.part(position, 1)));
        steps.nextRound();
        return packed;
    }

    /** Returns where the leader has the reduction of its host's data. */
    Slice reduceToLeader(Steps steps, Slice data) {
        if (host.size() == 1) {
            return data;
        }
        Slice sum = steps.scratchLike(data);
        BinomialReduce.among(steps, host, data, sum);
        steps.nextRound();
        return sum;
    }

    /** The cost of a binomial tree within a host. */
    static Cost withinHost(Topology topology, double bytes) {
        return Cost.step(0, bytes).times(Cost.log2Ceiling(topology.maxPerHost()));
    }

    /** The cost of logarithmically many steps between leaders. */
    static Cost betweenHosts(Topology topology, double bytes) {
        return Cost.step(1, bytes).times(Cost.log2Ceiling(topology.hosts()));
    }

    /** The cost of a message between a leader and each of its followers. */
    static Cost withFollowers(Topology topology, double bytes) {
        return Cost.step(0, bytes).atOnce(topology.maxPerHost() - 1);
    }

    /** The cost of a message from each leader to each other. */
    static Cost amongLeaders(Topology topology, double bytes) {
        return Cost.step(1, bytes).atOnce(topology.hosts() - 1);
    }
}
