package io.jccl.api;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part of a global array in row-major order: a rectangle, with any number of axes. It is an immutable value
 * that holds no data, and never communicates. {@link Grid#box} cuts an array into one for each rank.
 *
 * {@snippet :
 * Blocks rows = Blocks.even(1000, world.size());
 * Box mine = Box.of(
 *         new long[] {1000, 300},
 *         new long[] {rows.offset(world.rank()), 0},
 *         new long[] {rows.count(world.rank()), 300});
 * double[] part = new double[(int) mine.count()];
 * }
 *
 * <p>A box whose extent is 0 along some axis is empty. An array of no axes has one element, as in NumPy.
 */
public final class Box {
    private final long[] shape;
    private final long[] from;
    private final long[] extent;
    private final long count;

    private Box(long[] shape, long[] from, long[] extent) {
        if (from.length != shape.length || extent.length != shape.length) {
            throw new IllegalArgumentException("shape has " + shape.length + " axes, from has " + from.length
                    + " and extent has " + extent.length + "; give one entry of each for every axis");
        }
        checkShape(shape);
        long product = 1;
        for (int axis = 0; axis < shape.length; axis++) {
            if (from[axis] < 0 || extent[axis] < 0 || extent[axis] > shape[axis] - from[axis]) {
                throw new IllegalArgumentException("from " + Arrays.toString(from) + " and extent "
                        + Arrays.toString(extent) + " do not lie within shape " + Arrays.toString(shape) + " on axis "
                        + axis + "; neither may be negative, nor their sum pass the shape's length");
            }
            product *= extent[axis];
        }
        this.shape = shape;
        this.from = from;
        this.extent = extent;
        this.count = product;
    }

    /**
     * {@return the part of an array of {@code shape} that starts at the corner {@code from}, and has the lengths {@code
     * extent}} The arrays are copied.
     *
     * @throws IllegalArgumentException if an array is null, they differ in length, an entry is negative, the part does
     *     not lie within the shape, or the shape's lengths other than 0 multiply to 2<sup>63</sup> or more
     */
    public static Box of(long[] shape, long[] from, long[] extent) {
        return new Box(copy(shape, "shape"), copy(from, "from"), copy(extent, "extent"));
    }

    /** {@return the length of the whole array along each axis, in a new array} */
    public long[] shape() {
        return shape.clone();
    }

    /** {@return the global index of this part's first element along each axis, in a new array} */
    public long[] from() {
        return from.clone();
    }

    /** {@return the length of this part along each axis, in a new array} */
    public long[] extent() {
        return extent.clone();
    }

    /** {@return the number of elements in this part} */
    public long count() {
        return count;
    }

    /** {@return whether {@code other} has the same shape, corner and extent} */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Box that
                && Arrays.equals(shape, that.shape)
                && Arrays.equals(from, that.from)
                && Arrays.equals(extent, that.extent);
    }

    /** {@return a hash of the shape, corner and extent} */
    @Override
    public int hashCode() {
        return 31 * (31 * Arrays.hashCode(shape) + Arrays.hashCode(from)) + Arrays.hashCode(extent);
    }

    /** {@return the shape, corner and extent} */
    @Override
    public String toString() {
        return "Box[shape " + Arrays.toString(shape) + ", from " + Arrays.toString(from) + ", extent "
                + Arrays.toString(extent) + "]";
    }

    /** Lengths of 0 are passed over, so that no stride or count within the shape can overflow either. */
    static void checkShape(long[] shape) {
        long product = 1;
        for (long length : shape) {
            if (length < 0) {
                throw new IllegalArgumentException(
                        "shape " + Arrays.toString(shape) + " has a negative length; give lengths of 0 or more");
            } else if (length > Long.MAX_VALUE / product) {
                throw new IllegalArgumentException("the lengths of shape " + Arrays.toString(shape)
                        + " multiply to 2^63 or more; give a smaller array");
            }
            product *= Math.max(1, length);
        }
    }

    private static long[] copy(long @Nullable [] lengths, String name) {
        if (lengths == null) {
            throw new IllegalArgumentException(name + " is null; give an array with one entry for each axis");
        }
        return lengths.clone();
    }
}
