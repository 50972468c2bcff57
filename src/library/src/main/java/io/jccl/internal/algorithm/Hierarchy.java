package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;

/**
 * A rank's place in the two levels of a cluster: among the m ranks of its host, and if it leads them, among the leaders of the h
 * hosts. Hosts may hold any numbers of ranks.
 *
 * <p>A short vector has one leader on each host. A long one is cut into parts, and the k-th rank of each host leads part k, so that
 * all share the sums and the copies.
 */
record Hierarchy(Topology topology, Role role, Team host, Team leaders) {
    /** The radix within a host. It is high because ranks may be waiting for cores, which makes each step expensive. */
    private static final int LOCAL_RADIX = 8;

    Hierarchy(Topology topology, Role role) {
        this(topology, role, topology.host(role.rank(), role.root()), topology.leaders(role.rank(), role.root()));
    }

    /** A variant for each number of leaders on a host, and each of these algorithms between the hosts. */
    static <T> List<T> variants(
            Topology topology, List<TeamAlgorithm> between, BiFunction<Integer, TeamAlgorithm, T> compose) {
        int most = topology.hosts() == 1 ? 1 : topology.maxPerHost();
        List<T> variants = new ArrayList<>();
        for (int parts = 1; parts / LOCAL_RADIX < most; parts *= LOCAL_RADIX) {
            for (TeamAlgorithm algorithm : topology.hosts() == 1 ? between.subList(0, 1) : between) {
                for (TeamAlgorithm variant : algorithm.variants(topology.onePerHost())) {
                    variants.add(compose.apply(Math.min(parts, most), variant));
                }
            }
        }
        return variants;
    }

    static String describe(int parts, Algorithm between) {
        return ((parts == 1 ? "1 leader, " : parts + " leaders, ") + between.name() + " " + between.variant()).strip();
    }

    boolean isLeader() {
        return host.isFirst();
    }

    int leader() {
        return host.rankAt(0);
    }

    boolean leads(int part) {
        return host.rankAt(part) == host.self();
    }

    /** The leaders of a part, starting with the one on the root's host. */
    Team leadersOf(int part) {
        return topology.leaders(role.rank(), role.root(), part);
    }

    /** The tree within this rank's host. */
    KnomialTree hostTree() {
        return new KnomialTree(host, localRadix(topology));
    }

    /** Reserves a {@link Line} for the blocks of {@code hosts} hosts, starting with this rank's host. */
    Line reserveLine(Steps steps, int hosts) {
        return Line.reserve(steps, hosts, ahead -> topology.ranksOn(topology.hostOf(role.rank()), ahead));
    }

    /** Maps each block of a line from {@link #reserveLine} to the rank that owns it. */
    IntUnaryOperator rankAtBlock() {
        return topology.chain(leader(), leader())::rankAt;
    }

    /**
     * Reduces each part over this host, to the part's leader. Returns where the sum is, for each part that this rank
     * leads.
     */
    Slice[] reduceToLeaders(Steps steps, Slice data, int parts) {
        Slice[] sums = new Slice[parts];
        Arrays.setAll(
                sums,
                part -> host.size() > 1 && (parts == 1 || leads(part))
                        ? steps.scratchLike(data.share(part, parts))
                        : data.share(part, parts));
        if (host.size() > 1 && parts == 1) {
            reduceToLeader(steps, data, sums[0]);
        } else if (host.size() > 1) {
            DirectReduceScatter.toOwners(steps, host, parts, data, part -> sums[part]);
            steps.nextRound();
        }
        return sums;
    }

    void reduceToLeader(Steps steps, Slice data, Slice sum) {
        new BinomialReduce(localRadix(topology)).among(steps, host, data, sum);
        steps.nextRound();
    }

    /** Gives every rank of the host the parts that their leaders have. */
    void broadcastFromLeaders(Steps steps, Slice data, int parts) {
        if (parts == 1) {
            new BinomialBroadcast(localRadix(topology)).among(steps, host, Slice.NOTHING, data);
        } else {
            DirectAllGather.fromOwners(steps, host, parts, data);
        }
    }

    /** The cost of moving a vector to or from the leaders of its parts. */
    static Cost withinHost(Topology topology, int parts, double bytes) {
        int members = topology.maxPerHost();
        if (parts > 1) {
            return Cost.exchange(members - 1, 0, bytes / parts);
        }
        // A cost assumes that a rank both sends and receives its bytes.
        // The leader does only one of the two, so count half.
        double ofLeader = topology.hosts() == 1 ? bytes : bytes / 2;
        Cost cost = Cost.NONE;
        for (int stride : Radix.strides(members, localRadix(topology))) {
            cost = cost.plus(Cost.exchange(
                    Radix.distances(members, localRadix(topology), stride).size(), 0, ofLeader));
        }
        return cost;
    }

    /** As {@link #withinHost}, when the leaders also reduce what they receive. */
    static Cost reducingWithinHost(Topology topology, int parts, double bytes) {
        Cost moving = withinHost(topology, parts, bytes);
        return moving.reducing(moving.localBytes());
    }

    /** The cost of moving a block between each rank and its leader. */
    static Cost blocksWithinHost(Topology topology, double blockBytes) {
        Cost steps = withinHost(topology, 1, 0);
        return steps.plus(new Cost(0, 0, 0, 0, (topology.maxPerHost() - 1) * blockBytes, 0));
    }

    /** The cost of running an algorithm among the leaders of each part. */
    static Cost betweenHosts(Topology topology, int parts, Algorithm between, long bytes) {
        return between.cost(topology.onePerHost(), Math.ceilDiv(bytes, parts), Order.ANY)
                .sharingLinks(parts);
    }

    static int localRadix(Topology topology) {
        return topology.hosts() == 1 ? 2 : LOCAL_RADIX;
    }
}
