package io.jccl.internal.algorithm;

import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * What an algorithm does along its critical path. A cost model turns this into time.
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
        double packedBytes) {
    static final Cost NONE = new Cost(0, 0, 0, 0, 0, 0, 0);

    /** What a pipeline stage is taken to hold when the time to fill the pipeline is estimated. */
    static final double STAGE_BYTES = 64 << 10;

    private Cost(
            double localSteps,
            double remoteSteps,
            double localMessages,
            double remoteMessages,
            double localBytes,
            double remoteBytes,
            double reducedBytes) {
        this(localSteps, remoteSteps, localMessages, remoteMessages, localBytes, remoteBytes, reducedBytes, 0);
    }

    /** One message from each rank, of which {@code crossings} on each host leave it. */
    static Cost step(int crossings, double bytes) {
        return crossings == 0
                ? new Cost(1, 0, 1, 0, bytes, 0, 0)
                : new Cost(0, 1, 0, crossings, 0, crossings * bytes, 0);
    }

    /** A step at each distance 1, 2, 4 and so on, with the bytes that go that far. */
    static Cost doubling(Topology topology, int span, IntToLongFunction bytesAtDistance) {
        return logarithmic(span, topology::crossings, bytesAtDistance);
    }

    /** The same, between partners whose ranks differ in one bit. */
    static Cost swapping(Topology topology, int span, IntToLongFunction bytesAtDistance) {
        return logarithmic(span, topology::swapCrossings, bytesAtDistance);
    }

    static Cost logarithmic(int span, IntUnaryOperator crossingsAtDistance, IntToLongFunction bytesAtDistance) {
        Cost cost = NONE;
        for (int distance = 1; distance < span; distance *= 2) {
            cost = cost.plus(
                    step(crossingsAtDistance.applyAsInt(distance), (double) bytesAtDistance.applyAsLong(distance)));
        }
        return cost;
    }

    /** One step in which {@code senders} ranks of a host each exchange {@code bytes} with every other rank. */
    static Cost fan(Topology topology, int senders, double bytes) {
        int local = topology.maxPerHost() - 1;
        double remote = (double) senders * (topology.ranks() - topology.maxPerHost());
        return new Cost(remote == 0 ? 1 : 0, remote == 0 ? 0 : 1, local, remote, local * bytes, remote * bytes, 0);
    }

    /** One lap of a ring, {@code bytes} at each step. Only one rank of a host sends to another. */
    static Cost lap(Topology topology, double bytes) {
        int steps = topology.ranks() - 1;
        int remote = topology.hosts() == 1 ? 0 : steps;
        int local = topology.maxPerHost() == 1 ? 0 : steps;
        int boundaries = Math.min(remote, topology.hosts());
        return new Cost(steps - boundaries, boundaries, local, remote, local * bytes, remote * bytes, 0);
    }

    /** {@code bytes} streaming down a path of so many hops: the pipeline fills, and then one hop sets the pace. */
    static Cost pipeline(int localHops, int remoteHops, double bytes) {
        double stage = Math.min(bytes, STAGE_BYTES);
        Cost fill = step(0, stage).times(localHops).plus(step(1, stage).times(remoteHops));
        return fill.plus(
                new Cost(0, 0, 0, 0, localHops > 0 ? bytes - stage : 0, remoteHops > 0 ? bytes - stage : 0, 0));
    }

    /** A pipeline through all ranks, host by host. */
    static Cost chain(Topology topology, double bytes) {
        return pipeline(topology.ranks() - topology.hosts(), topology.hosts() - 1, bytes);
    }

    /** A pipeline through all ranks in rank order, wherever they are. */
    static Cost chainInRankOrder(Topology topology, double bytes) {
        int remoteHops = Math.min(topology.ranks() - 1, topology.crossings(1) * topology.hosts());
        return pipeline(topology.ranks() - 1 - remoteHops, remoteHops, bytes)
                .plus(new Cost(0, 0, 0, 0, 0, Math.max(0, topology.crossings(1) - 1) * bytes, 0));
    }

    /** The same traffic, spread over this many steps. */
    Cost inSteps(int steps) {
        return plus(new Cost(localSteps * (steps - 1), remoteSteps * (steps - 1), 0, 0, 0, 0, 0));
    }

    /** So many of this step's messages, all in flight together. */
    Cost atOnce(int messages) {
        return messages == 0
                ? NONE
                : times(messages)
                        .plus(new Cost(localSteps * (1 - messages), remoteSteps * (1 - messages), 0, 0, 0, 0, 0));
    }

    Cost reducing(double bytes) {
        return plus(new Cost(0, 0, 0, 0, 0, 0, bytes));
    }

    Cost packing(double bytes) {
        return plus(new Cost(0, 0, 0, 0, 0, 0, 0, bytes));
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
                packedBytes + other.packedBytes);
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
                packedBytes * factor);
    }

    static int log2Ceiling(int n) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(n - 1);
    }
}
