package io.jccl.api;

import io.jccl.internal.reduce.Operator;

/**
 * How a reduction combines the ranks' elements. Use a constant or {@link #of}; calls refuse other implementations.
 *
 * <p>Every rank gets the same bits. Sums and products of integers wrap as Java's do, and unsigned types compare as
 * unsigned. The 16-bit float types accumulate in 32 bits and round once, to nearest even.
 *
 * {@snippet :
 * double[] residuals = {0.5, 0.25};
 * world.allReduce(Span.of(residuals), ReduceOp.MAX);
 * }
 *
 * <p>A call throws {@link IllegalArgumentException} if its op does not apply to its type, such as {@link #XOR} on
 * floats.
 */
@SuppressWarnings("ClassInitializationDeadlock") // A Reduction is first made here, so this is always initialised first.
public interface ReduceOp {
    /** The sum. */
    ReduceOp SUM = new Reduction(Operator.SUM);

    /** The product. */
    ReduceOp PROD = new Reduction(Operator.PROD);

    /** The least, as {@link Math#min}: NaN wins, and -0.0 is below 0.0. */
    ReduceOp MIN = new Reduction(Operator.MIN);

    /** The greatest, as {@link Math#max}: NaN wins, and -0.0 is below 0.0. */
    ReduceOp MAX = new Reduction(Operator.MAX);

    /**
     * The mean. That of integers is exact, rounded toward zero, even where their sum would overflow. That of floats is their
     * {@link #SUM} divided once by the number of ranks in it, and so is infinite where that sum is.
     */
    ReduceOp AVG = new Reduction(Operator.AVG);

    /** Bitwise and, for integers. */
    ReduceOp AND = new Reduction(Operator.AND);

    /** Bitwise or, for integers. */
    ReduceOp OR = new Reduction(Operator.OR);

    /** Bitwise exclusive or, for integers. */
    ReduceOp XOR = new Reduction(Operator.XOR);

    /**
     * {@return an op that applies {@code combiner}, in rank order, to records of {@code recordLength} elements} A
     * record is never cut, and may take up to 16 MiB. This one finds the least value, and the lowest rank that has it:
     *
     * {@snippet :
     * ReduceOp argMin = ReduceOp.of(DataType.INT64, 2, (left, right) -> {
     *     for (long at = 0; at < left.byteSize(); at += 16) {
     *         if (right.get(ValueLayout.JAVA_LONG, at) < left.get(ValueLayout.JAVA_LONG, at)) {
     *             MemorySegment.copy(right, at, left, at, 16);
     *         }
     *     }
     * });
     * long[] valueAndRank = {100 - world.rank(), world.rank()};
     * world.allReduce(Span.of(valueAndRank), argMin);
     * }
     *
     * @throws IllegalArgumentException if an argument is null, or a record would be empty or over 16 MiB
     */
    static ReduceOp of(DataType type, int recordLength, Combiner combiner) {
        return new Reduction(Operator.custom(type, recordLength, combiner));
    }

    /**
     * {@return this op, free to combine the ranks in any order} More algorithms can then run it. A built-in op returns
     * itself.
     */
    ReduceOp asCommutative();

    /**
     * {@return this op, sending {@link DataType#FLOAT32} data as {@code wire}} The result is that of converting, reducing and
     * converting back, with no full-size copy. Ranks must agree on it.
     *
     * @throws IllegalArgumentException unless this is {@link #SUM} or {@link #AVG}, and {@code wire} a 16-bit float type
     */
    ReduceOp via(DataType wire);
}
