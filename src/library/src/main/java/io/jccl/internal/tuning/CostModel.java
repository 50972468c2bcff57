package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Cost;

/** Predicts an algorithm's time from its cost. Within a host the constants are a typical server's; only their ratios matter. */
public final class CostModel {
    /** RDMA at 25 Gbit/s. Faster fabrics have much the same proportions. */
    public static final Fabric FAST_FABRIC = new Fabric(8_000, 3.125, 800, 1);

    /** A kernel's TCP at 10 to 25 Gbit/s. */
    public static final Fabric TCP = new Fabric(30_000, 1.5, 7_000, 0);

    /**
     * A way to move bytes within a host.
     *
     * @param handshakeNanos what a message longer than {@code eagerBytes} takes more
     */
    private record Medium(
            double stepNanos, double messageNanos, double bytesPerNano, double eagerBytes, double handshakeNanos) {
        double nanos(double steps, double messages, double bytes) {
            double handshake = bytes > messages * eagerBytes ? handshakeNanos : 0;
            return steps * stepNanos + messages * (messageNanos + handshake) + bytes / bytesPerNano;
        }
    }

    private static final Medium MEMORY = new Medium(150, 50, 10, 0, 0);
    private static final Medium LOCAL_MPI = new Medium(300, 150, 8, 4 << 10, 600);
    private static final double WORKED_BYTES_PER_NANO = 25;

    /** Combining straight out of a slot takes little longer than copying out of it would. This rates what it adds. */
    private static final double COMBINED_FROM_SLOT_BYTES_PER_NANO = 150;

    /** Where ranks share cores, each step waits for the scheduler to run the sender. */
    private static final double CROWDED_STEP_FACTOR = 5;

    /**
     * Between hosts, what a step within one adds. A rank that has waited for a hop is no longer spinning on warm cache lines, and the
     * longer the hop, the longer it takes to get going again.
     */
    private static final double LOCAL_STEP_IN_HOPS = 0.2;

    private CostModel() {}

    /** On one host. It is the time on a core, which is stretched where ranks need one core at once. */
    static double nanos(Cost cost, Layout layout) {
        return withinHosts(cost, layout, layout.ranksPerCore() > 1 ? CROWDED_STEP_FACTOR : 1);
    }

    /**
     * Between hosts, for a pipeline of windows. The first takes its whole critical path. Each further one adds what it asks of the
     * busiest rank or link, unless too few are under way to keep those busy.
     *
     * @param windowsInFlight how many a rank can be working on at once
     */
    static double nanos(Cost window, double windows, double windowsInFlight, Layout layout, Fabric fabric) {
        double local = withinHosts(window, layout, 1);
        double waking = window.localSteps() * LOCAL_STEP_IN_HOPS * fabric.delayNanos();
        double link =
                fabric.linkNanos(window.pace().linkMessages(), window.pace().linkBytes());
        double path = local
                + waking
                + window.remoteSteps() * fabric.delayNanos()
                + fabric.linkNanos(window.remoteMessages(), window.remoteBytes());
        double busiestRank =
                window.localBytes() == 0 ? local : local * window.pace().localBytes() / window.localBytes();
        // Where the processor moves the bytes, it cannot work on another window meanwhile.
        double both = Math.max(link, busiestRank) + (1 - fabric.overlap()) * Math.min(link, busiestRank);
        double pace = Math.max(both, path / windowsInFlight);
        return Math.max(path, busiestRank) + (windows - 1) * pace;
    }

    private static double withinHosts(Cost cost, Layout layout, double stepFactor) {
        Medium medium = layout.sharesMemory() ? MEMORY : LOCAL_MPI;
        double fromSlotsBytes = layout.sharesMemory() ? Math.min(cost.reducedBytes(), cost.localBytes()) : 0;
        return medium.nanos(cost.localSteps() * stepFactor, cost.localMessages(), cost.localBytes())
                + fromSlotsBytes / COMBINED_FROM_SLOT_BYTES_PER_NANO
                + (cost.reducedBytes() - fromSlotsBytes + cost.packedBytes()) / WORKED_BYTES_PER_NANO;
    }
}
