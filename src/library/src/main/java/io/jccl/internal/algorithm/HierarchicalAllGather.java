package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Schedule;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Each block enters each host once. Short ones are collected by the host's leader, cross between the leaders by Bruck's algorithm,
 * and are broadcast together. A long one goes to one rank of each other host, which passes it on as soon as it has come.
 *
 * <p>Short: 2 ⌈log<sub>8</sub> m⌉ steps within a host, and ⌈log<sub>k</sub> h⌉ between hosts. Long: 1 step of h − 1 messages from
 * each rank between hosts, overlapped with 1 within them.
 */
final class HierarchicalAllGather implements Algorithm {
    /** The algorithm between the leaders; null in the variant for long blocks, which sends block by block. */
    private final @Nullable BruckAllGather between;

    HierarchicalAllGather(@Nullable BruckAllGather between) {
        this.between = between;
    }

    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public List<HierarchicalAllGather> variants(Topology topology) {
        List<HierarchicalAllGather> variants = new ArrayList<>();
        for (BruckAllGather algorithm : new BruckAllGather(2).variants(topology.onePerHost())) {
            variants.add(new HierarchicalAllGather(algorithm));
        }
        if (topology.hosts() > 1) {
            variants.add(new HierarchicalAllGather(null));
        }
        return variants;
    }

    @Override
    public String variant() {
        return between == null ? "a leader for each block" : Hierarchy.describe(1, between);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        if (between == null) {
            writeBlockByBlock(steps, role.rank(), topology);
        } else {
            writePacked(steps, new Hierarchy(topology, role), between);
        }
    }

    private static void writePacked(Steps steps, Hierarchy levels, BruckAllGather between) {
        Line line = levels.reserveLine(steps, levels.leaders().size());
        steps.copy(Slice.input(0), line.byBlock().part(0, 1));
        BinomialGather.up(steps, levels.hostTree(), line.byBlock());
        if (levels.isLeader()) {
            between.among(steps, levels.leaders(), line);
        } else {
            steps.nextRound();
        }
        levels.broadcastFromLeaders(steps, line.whole(), 1);
        line.unpack(steps, levels.rankAtBlock());
    }

    /**
     * In round d, each rank sends its block to the host d ahead, and passes the blocks that it received in round d − 1
     * to the rest of its host.
     */
    private static void writeBlockByBlock(Steps steps, int rank, Topology topology) {
        int home = topology.hostOf(rank);
        Team host = topology.host(rank, 0);
        int placeInRing = topology.ranksBefore(home, 0) + host.position();
        steps.copy(Slice.input(0), Slice.output(rank));
        for (int distance = 0; distance < topology.hosts(); distance++) {
            steps.inRound(distance);
            if (distance > 0) {
                steps.send(topology.rankOn(home, distance, placeInRing), Slice.input(0));
            }
            for (int place = 0; place < topology.ranksOn(home, -distance); place++) {
                int source = topology.rankOn(home, -distance, place);
                int leader = distance == 0 ? source : host.rankAt(topology.ranksBefore(home, -distance) + place);
                if (leader == rank && distance > 0) {
                    steps.inRound(distance);
                    steps.recv(source, Slice.output(source));
                }
                steps.inRound(distance + 1);
                for (int ahead = 1; leader == rank && ahead < host.size(); ahead++) {
                    steps.send(host.ahead(ahead), source == rank ? Slice.input(0) : Slice.output(source));
                }
                if (leader != rank) {
                    steps.recv(leader, Slice.output(source));
                }
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int members = topology.maxPerHost();
        if (between != null) {
            return Hierarchy.blocksWithinHost(topology, (double) bytes)
                    .plus(Hierarchy.betweenHosts(topology, 1, between, bytes * members))
                    .plus(Hierarchy.withinHost(topology, 1, (double) bytes * topology.ranks()));
        }
        // Passing blocks on within the host overlaps with the link's traffic, except for the blocks that arrive last.
        Cost passingOn = Cost.exchange(members - 1, 0, (double) bytes);
        Cost crossing = Cost.exchange(topology.hosts() - 1, members * (topology.hosts() - 1), (double) bytes)
                .inSteps(Math.ceilDiv(2 * topology.ranks(), Schedule.STEPS_IN_FLIGHT));
        return crossing.plus(passingOn)
                .atPace(crossing.plus(passingOn.times(topology.hosts())).pace());
    }

    @Override
    public int footprint(Topology topology) {
        return between != null ? 2 * topology.ranks() : 2 * DirectAllToAll.peersInFlight(topology);
    }

    @Override
    public boolean packs() {
        return between != null;
    }
}
