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
 * The facts about a call that decide how it is run.
 *
 * @param bytes the size of the vector or of one block; of the longest, if blocks differ
 * @param skew log2 of the longest block's length over the mean; 0 if blocks are equal
 * @param unitBytes the size of what must not be split: an element, or a record
 * @param paired whether only a block's sender and receiver know its count, so that ranks share no size to choose by
 * @param mayPad whether an algorithm may pad blocks of different lengths, and process the padding
 * @param halves whether it sums 16-bit floats. An algorithm that sends partial sums sends them as 32-bit floats
 * @param wideUnitBytes the size of an element once widened for summing, as 16-bit floats and averaged integers may be;
 *     else 0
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

    // MPI's sums of 8- and 16-bit integers may saturate, it has no 16-bit floats, and its MIN and MAX may treat NaN and
    // unsigned types differently from ours.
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

    /**
     * Whether the algorithm must work on widened elements. The mean of two integers needs no widening, as a kernel
     * computes it exactly.
     */
    public boolean isWidenedBy(Algorithm algorithm, Topology topology) {
        return wideUnitBytes > 0 && !(algorithm.sumsAtOwner(topology) && (halves || topology.ranks() == 2));
    }

    /** The shape of the data that this algorithm moves: with wider elements, if it widens them. */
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
