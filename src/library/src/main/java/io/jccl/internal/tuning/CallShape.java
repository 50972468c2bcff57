package io.jccl.internal.tuning;

import io.jccl.api.DataType;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.reduce.Types;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;

/**
 * A call, as far as the choice of how to run it goes.
 *
 * @param bytes the working size of the vector or of one block; of the longest, where blocks differ
 * @param skew how often the mean block doubles within the longest; 0 where they are alike
 * @param unitBytes what must not be cut: an element, or a record
 * @param paired whether only pairs of ranks know their counts, so that no size is common to all
 * @param mayPad whether an algorithm may work on the padding between blocks of different lengths
 * @param halves whether it sums halves. An algorithm that sends partial sums then moves twice the bytes, as floats
 * @param wideUnitBytes the size of an element where it is widened to be summed, as halves and averaged integers may be; else 0
 * @param suitsCollNet whether every MPI computes this type and op as jccl does
 */
public record CallShape(
        Collective collective,
        long bytes,
        int skew,
        int unitBytes,
        Order order,
        boolean paired,
        boolean mayPad,
        boolean halves,
        int wideUnitBytes,
        boolean suitsCollNet) {

    /** A plain call on floats. */
    public static CallShape of(Collective collective, long bytes) {
        return new CallShape(collective, bytes, 0, Float.BYTES, Order.ANY, false, true, false, 0, true);
    }

    /** The shape of a call with this signature, on so many ranks. {@code count} is of the vector or of one block. */
    public static CallShape of(long signature, Operator op, long count, int ranks, boolean reproducible) {
        Collective collective = Signature.collective(signature);
        DataType type = Signature.type(signature);
        boolean inexact = collective.reduces() && ranks > 1 && !op.isExact(type);
        boolean paired = Signature.isPaired(signature);
        boolean halves =
                inexact && Types.isHalf(type) && !op.isCustom() && Signature.origin(signature) != CallOrigin.EXECUTE;
        boolean averagesIntegers = ranks > 1 && op.kind() == Operator.Kind.AVG && !Types.isFloating(type);
        return new CallShape(
                collective,
                count * type.byteSize(),
                Signature.skew(signature),
                type.byteSize() * op.recordLength(),
                inexact ? orderOf(op, ranks, reproducible) : Order.ANY,
                paired,
                // Padding would reach a user's combiner as records.
                !(Signature.varies(signature) && op.isCustom()),
                halves,
                halves || averagesIntegers ? Types.wideBytes(type) : 0,
                suitsCollNet(type, op) && !(inexact && reproducible));
    }

    private static Order orderOf(Operator op, int ranks, boolean reproducible) {
        // Two operands have one grouping, and the built-in operations commute.
        if (!op.isCustom() && ranks == 2) {
            return Order.ANY;
        } else if (reproducible) {
            return Order.SERIAL;
        }
        return op.kind() == Operator.Kind.CUSTOM ? Order.RANKS : Order.ANY;
    }

    // MPI's narrow sums may saturate, it has no halves, and its MIN and MAX treat NaN and unsigned types otherwise.
    private static boolean suitsCollNet(DataType type, Operator op) {
        boolean compares = op.kind() == Operator.Kind.MIN || op.kind() == Operator.Kind.MAX;
        return !op.isCustom()
                && type.byteSize() >= Integer.BYTES
                && (!compares || type == DataType.INT32 || type == DataType.INT64);
    }

    public CallShape withBytes(long other) {
        return new CallShape(
                collective, other, skew, unitBytes, order, paired, mayPad, halves, wideUnitBytes, suitsCollNet);
    }

    /** Whether the algorithm must work on widened elements. The kernels take the exact mean of two integers as they are. */
    public boolean isWidenedBy(Algorithm algorithm, Topology topology) {
        return wideUnitBytes > 0 && !(algorithm.sumsAtOwner(topology) && (halves || topology.ranks() == 2));
    }

    /** The call as that algorithm moves it. */
    CallShape under(Algorithm algorithm, Topology topology) {
        return isWidenedBy(algorithm, topology)
                ? new CallShape(
                        collective,
                        bytes * (wideUnitBytes / unitBytes),
                        skew,
                        wideUnitBytes,
                        order,
                        paired,
                        mayPad,
                        halves,
                        wideUnitBytes,
                        false)
                : this;
    }
}
