package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Schedule;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * What an algorithm does along its critical path, for one window. A cost model turns this into time.
 *
 * @param localSteps waits, one after another, for a message from the same host
 * @param remoteSteps such waits for a message from another host
 * @param localMessages messages that the busiest rank sends within its host
 * @param remoteMessages messages that the busiest host sends to others
 * @param localBytes bytes that the busiest rank moves within its host
 * @param remoteBytes bytes that the busiest host sends to others, as its ranks share the network
 * @param reducedBytes bytes that the busiest rank combines
 * @param packedBytes bytes that it copies into and out of messages of several blocks
 */
public record Cost(
        double localSteps,
        double remoteSteps,
        double localMessages,
        double remoteMessages,
        double localBytes,
        double remoteBytes,
        double reducedBytes,
        double packedBytes,
        Pace pace) {
    /**
     * The load that one window puts on the busiest rank and the busiest link. Each further window adds this much to a
     * pipeline. It is less than the whole cost when the critical path passes through several ranks or links.
     */
    public record Pace(double localBytes, double linkMessages, double linkBytes) {}

    static final Cost NONE = new Cost(0, 0, 0, 0, 0, 0);

    /** The assumed size of one pipeline stage within a host, for estimating the time to fill the pipeline. */
    static final double STAGE_BYTES = 64 << 10;

    /** A cost whose traffic all passes through one rank and one link, so that its pace is the whole of it. */
    public Cost(
            double localSteps,
            double remoteSteps,
            double localMessages,
            double remoteMessages,
            double localBytes,
            double remoteBytes) {
        this(
                localSteps,
                remoteSteps,
                localMessages,
                remoteMessages,
                localBytes,
                remoteBytes,
                0,
                0,
                new Pace(localBytes, remoteMessages, remoteBytes));
    }

    /**
     * One step in which each rank sends one message, and {@code crossings} of each host's messages go to another host.
     */
    static Cost step(int crossings, double bytes) {
        return exchange(1, crossings, bytes);
    }

    /** One step in which a rank sends to so many peers, and {@code crossings} messages leave each host. */
    static Cost exchange(int peers, int crossings, double bytes) {
        return crossings == 0
                ? new Cost(Math.min(1, peers), 0, peers, 0, peers * bytes, 0)
                : new Cost(0, 1, 0, crossings, 0, crossings * bytes);
    }

    /**
     * One step for each of {@link Radix#strides}, in which each rank sends {@code bytesAtStride} to the ranks that are
     * a multiple of the stride ahead.
     */
    static Cost shifts(Topology topology, int radix, IntToDoubleFunction bytesAtStride) {
        Cost cost = NONE;
        for (int stride : Radix.strides(topology.ranks(), radix)) {
            List<Integer> distances = Radix.distances(topology.ranks(), radix, stride);
            int crossings = 0;
            for (int distance : distances) {
                crossings += topology.crossings(distance);
            }
            cost = cost.plus(exchange(distances.size(), crossings, bytesAtStride.applyAsDouble(stride)));
        }
        return cost;
    }

    /** {@code senders} ranks of a host each exchange {@code bytes} with every other rank, as many at once as may be in flight. */
    static Cost fan(Topology topology, int senders, double bytes) {
        int local = topology.maxPerHost() - 1;
        double remote = (double) senders * (topology.ranks() - topology.maxPerHost());
        return new Cost(
                remote == 0 ? 1 : 0,
                remote == 0 ? 0 : Math.ceilDiv(2 * topology.ranks(), Schedule.STEPS_IN_FLIGHT),
                local,
                remote,
                local * bytes,
                remote * bytes);
    }

    /** One lap of a ring, {@code bytes} at each step. Only one rank of each host sends to another host. */
    static Cost lap(Topology topology, double bytes) {
        int steps = topology.ranks() - 1;
        int remote = topology.hosts() == 1 ? 0 : steps;
        int local = topology.maxPerHost() == 1 ? 0 : steps;
        int boundaries = Math.min(remote, topology.hosts());
        return new Cost(steps - boundaries, boundaries, local, remote, local * bytes, remote * bytes);
    }

    /**
     * A lap when blocks differ in length. It is bound by the longest block going all the way round, or by each link
     * carrying every block once.
     */
    static Cost skewedLap(Topology topology, double longestBytes, double meanBytes) {
        Cost all = lap(topology, meanBytes);
        Cost longest = chain(topology, longestBytes);
        return longest.remoteBytes > all.remoteBytes ? longest.atPace(all.pace) : all;
    }

    /** {@code bytes} passing down a path of so many hops. Within one host they do so in stages, which overlap. */
    static Cost pipeline(int localHops, int remoteHops, double bytes) {
        double stage = remoteHops > 0 ? bytes : Math.min(bytes, STAGE_BYTES);
        return step(0, stage)
                .times(localHops)
                .plus(step(1, stage).times(remoteHops))
                .plus(new Cost(0, 0, 0, 0, localHops > 0 ? bytes - stage : 0, 0))
                .atPace(new Pace(localHops > 0 ? bytes : 0, Math.min(1, remoteHops), remoteHops > 0 ? bytes : 0));
    }

    /** A pipeline through all ranks, host by host. */
    static Cost chain(Topology topology, double bytes) {
        return pipeline(topology.ranks() - topology.hosts(), topology.hosts() - 1, bytes);
    }

    /** A pipeline through all ranks in rank order, wherever they are. */
    static Cost chainInRankOrder(Topology topology, double bytes) {
        int remoteHops = topology.runs() - 1;
        return pipeline(topology.ranks() - 1 - remoteHops, remoteHops, bytes)
                .atPace(new Pace(bytes, topology.crossings(1), topology.crossings(1) * bytes));
    }

    /** The same traffic, spread over this many steps. */
    Cost inSteps(int steps) {
        return plus(new Cost(
                localSteps == 0 ? 0 : steps - localSteps, remoteSteps == 0 ? 0 : steps - remoteSteps, 0, 0, 0, 0));
    }

    /** The cost when {@code ranks} ranks of each host do this at the same time, sharing the host's one link. */
    Cost sharingLinks(int ranks) {
        return plus(new Cost(0, 0, 0, remoteMessages, 0, remoteBytes)
                .atPace(new Pace(0, pace.linkMessages, pace.linkBytes))
                .times(ranks - 1.0));
    }

    Cost atPace(Pace other) {
        return new Cost(
                localSteps,
                remoteSteps,
                localMessages,
                remoteMessages,
                localBytes,
                remoteBytes,
                reducedBytes,
                packedBytes,
                other);
    }

    Cost reducing(double bytes) {
        return plus(new Cost(0, 0, 0, 0, 0, 0, bytes, 0, NONE.pace));
    }

    Cost packing(double bytes) {
        return plus(new Cost(0, 0, 0, 0, 0, 0, 0, bytes, NONE.pace));
    }

    Cost plus(Cost other) {
        return new Cost(
                localSteps + other.localSteps,
                remoteSteps + other.remoteSteps,
                localMessages + other.localMessages,
                remoteMessages + other.remoteMessages,
                localBytes + other.localBytes,
                remoteBytes + other.remoteBytes,
                reducedBytes + other.reducedBytes,
                packedBytes + other.packedBytes,
                new Pace(
                        pace.localBytes + other.pace.localBytes,
                        pace.linkMessages + other.pace.linkMessages,
                        pace.linkBytes + other.pace.linkBytes));
    }

    Cost times(double factor) {
        return new Cost(
                localSteps * factor,
                remoteSteps * factor,
                localMessages * factor,
                remoteMessages * factor,
                localBytes * factor,
                remoteBytes * factor,
                reducedBytes * factor,
                packedBytes * factor,
                new Pace(pace.localBytes * factor, pace.linkMessages * factor, pace.linkBytes * factor));
    }

    static int log2Ceiling(int n) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(n - 1);
    }
}
