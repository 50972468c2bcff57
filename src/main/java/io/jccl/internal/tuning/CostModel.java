package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Cost;

/** Predicts an algorithm's time from its cost. The constants are those of a typical server; only their ratios matter. */
public final class CostModel {
    /**
     * A way to move bytes.
     *
     * @param handshakeNanos what a message longer than {@code eagerBytes} takes more
     */
    private record Medium(
            double stepNanos, double messageNanos, double bytesPerNano, double eagerBytes, double handshakeNanos) {
        double nanos(double steps, double messages, double bytes, double stepFactor) {
            double handshake = bytes > messages * eagerBytes ? handshakeNanos : 0;
            return steps * stepNanos * stepFactor + messages * (messageNanos + handshake) + bytes / bytesPerNano;
        }
    }

    private static final Medium MEMORY = new Medium(150, 50, 10, 0, 0);
    private static final Medium LOCAL_MPI = new Medium(300, 150, 8, 4 << 10, 600);
    private static final Medium NETWORK = new Medium(10_000, 5_000, 2, 60 << 10, 30_000);
    private static final double WORKED_BYTES_PER_NANO = 25;

    /** Combining straight out of a slot takes little longer than copying out of it would. This rates what it adds. */
    private static final double COMBINED_FROM_SLOT_BYTES_PER_NANO = 150;

    /** Where ranks share cores, each step waits for the scheduler to run the sender. */
    private static final double CROWDED_STEP_FACTOR = 5;

    private CostModel() {}

    /** The time on a core, which is stretched where ranks need one core at once. */
    public static double nanos(Cost cost, Layout layout) {
        Medium local = layout.sharesMemory() ? MEMORY : LOCAL_MPI;
        double stepFactor = layout.ranksPerCore() > 1 ? CROWDED_STEP_FACTOR : 1;
        double withinHosts = local.nanos(cost.localSteps(), cost.localMessages(), cost.localBytes(), stepFactor);
        double betweenHosts = NETWORK.nanos(cost.remoteSteps(), cost.remoteMessages(), cost.remoteBytes(), 1);
        double fromSlotsBytes = layout.sharesMemory() ? Math.min(cost.reducedBytes(), cost.localBytes()) : 0;
        return withinHosts
                + betweenHosts
                + fromSlotsBytes / COMBINED_FROM_SLOT_BYTES_PER_NANO
                + (cost.reducedBytes() - fromSlotsBytes + cost.packedBytes()) / WORKED_BYTES_PER_NANO;
    }
}
