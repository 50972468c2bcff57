package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;

/**
 * A call, as far as the choice of how to run it goes.
 *
 * @param bytes the working size of the vector or of one block; of the longest, where blocks differ
 * @param unitBytes what must not be cut: an element, or a record
 * @param paired whether only pairs of ranks know their counts, so that no size is common to all
 * @param mayPad whether an algorithm may work on the padding between blocks of different lengths
 * @param halves whether it sums halves. An algorithm that sends partial sums then moves twice the bytes, as floats
 */
public record CallShape(
        Collective collective, long bytes, int unitBytes, Order order, boolean paired, boolean mayPad, boolean halves) {
    /** A plain call on floats. */
    public static CallShape of(Collective collective, long bytes) {
        return new CallShape(collective, bytes, Float.BYTES, Order.ANY, false, true, false);
    }

    CallShape withBytes(long other) {
        return new CallShape(collective, other, unitBytes, order, paired, mayPad, halves);
    }

    /** Whether the algorithm must work on floats in place of the halves. */
    public boolean isWidenedBy(Algorithm algorithm, Topology topology) {
        return halves && !algorithm.sumsAtOwner(topology);
    }

    /** The call as that algorithm moves it. */
    CallShape under(Algorithm algorithm, Topology topology) {
        return isWidenedBy(algorithm, topology)
                ? new CallShape(collective, 2 * bytes, 2 * unitBytes, order, paired, mayPad, true)
                : this;
    }
}
