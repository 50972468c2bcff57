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
     * @param handshakeNanos the extra time for a message longer than {@code eagerBytes}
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

    /**
     * The rate for the extra time of reducing straight out of a slot, which takes little longer than copying out of it.
     */
    private static final double COMBINED_FROM_SLOT_BYTES_PER_NANO = 150;

    /** Where ranks share cores, each step waits for the scheduler to run the sender. */
    private static final double CROWDED_STEP_FACTOR = 5;

    /**
     * In a job on several hosts, the extra time for a step within a host, as a fraction of a network hop. A rank that
     * has waited for the network is no longer spinning on warm cache lines, and the longer it waited, the slower it
     * wakes.
     */
    private static final double LOCAL_STEP_IN_HOPS = 0.2;

    private CostModel() {}

    /** The time on one host. The caller scales it up if ranks compete for a core. */
    static double nanos(Cost cost, Layout layout) {
        return withinHosts(cost, layout, layout.ranksPerCore() > 1 ? CROWDED_STEP_FACTOR : 1);
    }

    /**
     * The time of a pipeline of windows between hosts. The first takes its whole critical path. Each further one adds
     * its load on the busiest rank or link, or more if too few windows are in flight to keep that busy.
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
        // If the CPU moves the bytes, as with TCP, it cannot work on another window meanwhile.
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
