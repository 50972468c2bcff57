package io.jccl.api;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where each rank's block lies in a span: the counts and offsets, in elements, of the collectives that end in
 * {@code V}. Immutable: the factories copy their arrays.
 *
 * {@snippet :
 * long[] mine = new long[world.rank() + 1];
 * Blocks blocks = Blocks.packed(world.allGather(mine.length));
 * long[] all = new long[(int) blocks.total()];
 * world.allGatherV(Span.of(mine), Span.of(all), blocks);
 * }
 *
 * <p>Its methods throw {@link IllegalArgumentException} for a negative count or offset, for null arrays or ones of
 * different lengths, and for a rank that has no block.
 */
public final class Blocks {
    private final long[] counts;
    private final long[] offsets;
    private final long total;

    /** Whether each block starts where the one before has ended, or later. */
    private final boolean ordered;

    private Blocks(long[] counts, long[] offsets) {
        if (counts.length != offsets.length) {
            throw new IllegalArgumentException("there are " + counts.length + " counts but " + offsets.length
                    + " offsets; give one of each for every rank");
        }
        long sum = 0;
        for (int rank = 0; rank < counts.length; rank++) {
            sum += counts[rank];
            if (counts[rank] < 0 || offsets[rank] < 0 || offsets[rank] + counts[rank] < 0 || sum < 0) {
                throw new IllegalArgumentException("rank " + rank + "'s block has count " + counts[rank]
                        + " and offset " + offsets[rank] + "; neither may be negative, nor their sums pass 2^63");
            }
        }
        this.counts = counts;
        this.offsets = offsets;
        this.total = sum;
        boolean inOrder = true;
        for (int rank = 1; rank < counts.length; rank++) {
            inOrder &= offsets[rank] >= offsets[rank - 1] + counts[rank - 1];
        }
        this.ordered = inOrder;
    }

    /** {@return blocks of these counts, back to back in rank order} */
    public static Blocks packed(long... counts) {
        long[] copy = present(counts).clone();
        long[] offsets = new long[copy.length];
        for (int rank = 1; rank < copy.length; rank++) {
            offsets[rank] = offsets[rank - 1] + copy[rank - 1];
        }
        return new Blocks(copy, offsets);
    }

    /** {@return blocks of these counts, back to back in rank order} */
    public static Blocks packed(int[] counts) {
        return packed(widen(counts));
    }

    /** {@return blocks of these counts at these offsets, in any order and with any gaps} */
    public static Blocks at(long[] counts, long[] offsets) {
        return new Blocks(present(counts).clone(), present(offsets).clone());
    }

    /** {@return blocks of these counts at these offsets, in any order and with any gaps} */
    public static Blocks at(int[] counts, int[] offsets) {
        return new Blocks(widen(counts), widen(offsets));
    }

    /** {@return {@code total} elements shared out back to back} Lower ranks get the remainder. */
    public static Blocks even(long total, int ranks) {
        if (total < 0 || ranks < 1) {
            throw new IllegalArgumentException("cannot share " + total + " elements among " + ranks
                    + " ranks; give a total of 0 or more and at least 1 rank");
        }
        long[] counts = new long[ranks];
        Arrays.setAll(counts, rank -> total / ranks + (rank < total % ranks ? 1 : 0));
        return packed(counts);
    }

    /** {@return the number of blocks} */
    public int ranks() {
        return counts.length;
    }

    /** {@return the number of elements in this rank's block} */
    public long count(int rank) {
        return counts[checked(rank)];
    }

    /** {@return the index of the first element of this rank's block} */
    public long offset(int rank) {
        return offsets[checked(rank)];
    }

    /** {@return the lowest rank whose block holds the element at this index, or -1} */
    public int owner(long index) {
        int first = 0;
        for (int end = ordered ? counts.length : 0; first < end; ) {
            int middle = (first + end) >>> 1;
            if (offsets[middle] + counts[middle] <= index) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        for (int rank = first; rank < counts.length && (rank == first || !ordered); rank++) {
            if (index >= offsets[rank] && index - offsets[rank] < counts[rank]) {
                return rank;
            }
        }
        return -1;
    }

    /** {@return the sum of the counts} */
    public long total() {
        return total;
    }

    /** {@return whether {@code other} has the same counts and offsets} */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Blocks that
                && Arrays.equals(counts, that.counts)
                && Arrays.equals(offsets, that.offsets);
    }

    /** {@return a hash of the counts and offsets} */
    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(counts) + Arrays.hashCode(offsets);
    }

    /** {@return the counts and offsets} */
    @Override
    public String toString() {
        return "Blocks[counts " + Arrays.toString(counts) + ", offsets " + Arrays.toString(offsets) + "]";
    }

    private int checked(int rank) {
        if (rank < 0 || rank >= counts.length) {
            throw new IllegalArgumentException(
                    "there is no block for rank " + rank + "; these blocks are for " + counts.length + " ranks");
        }
        return rank;
    }

    private static long[] widen(int[] values) {
        return Arrays.stream(present(values)).asLongStream().toArray();
    }

    private static <T> T present(@Nullable T array) {
        if (array == null) {
            throw new IllegalArgumentException("the counts or offsets are null; give an array with one entry a rank");
        }
        return array;
    }
}
