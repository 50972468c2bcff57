package io.jccl.internal.tuning;

import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;

/**
 * A call, as far as the choice of how to run it goes.
 *
 * @param bytes the working size of the vector or of one block; of the longest, where blocks differ
 * @param unitBytes what must not be cut: an element, or a record
 * @param paired whether only pairs of ranks know their counts, so that no size is common to all
 * @param mayPad whether an algorithm may work on the padding between blocks of different lengths
 * @param widens whether input and output are staged in a wider type
 */
public record CallShape(
        Collective collective, long bytes, int unitBytes, Order order, boolean paired, boolean mayPad, boolean widens) {
    /** A plain call on floats. */
    public static CallShape of(Collective collective, long bytes) {
        return new CallShape(collective, bytes, Float.BYTES, Order.ANY, false, true, false);
    }
}
