package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;

/** The least time that the network allows a collective: one delay, plus the bytes that must cross the busiest link. */
public final class WireLimit {
    private WireLimit() {}

    /** For one call, from a start common to all ranks until the last has finished. NaN on one host. */
    public static double nanos(Fabric fabric, Collective collective, Topology topology, long largerBufferBytes) {
        if (topology.hosts() == 1) {
            return Double.NaN;
        }
        double linkBytes = (double) largerBufferBytes * buffersOnBusiestLink(collective, topology);
        return fabric.delayNanos() + linkBytes / fabric.bytesPerNano();
    }

    private static double buffersOnBusiestLink(Collective collective, Topology topology) {
        double ranks = topology.ranks();
        int most = topology.maxPerHost();
        int fewest = most;
        for (int host = 0; host < topology.hosts(); host++) {
            fewest = Math.min(fewest, topology.ranksOn(host));
        }
        return switch (collective) {
            case BARRIER -> 0;
            case BROADCAST, REDUCE, SCAN, EXCLUSIVE_SCAN -> 1;
            case ALL_REDUCE -> 2.0 * (topology.hosts() - 1) / topology.hosts();
            case ALL_GATHER, REDUCE_SCATTER -> (ranks - fewest) / ranks;
            // The limit must hold for every root, and a root on the fullest host has the fewest blocks to move.
            case GATHER, SCATTER -> (ranks - most) / ranks;
            case ALL_TO_ALL -> most * (ranks - most) / ranks;
        };
    }
}
