package io.jccl.internal.tuning;

/** Groups nearby sizes into classes that share one compiled call, so that a program whose counts vary compiles few. */
public final class SizeClass {
    private SizeClass() {}

    /**
     * The greatest size of the class: 0, 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on. Doubling the size doubles the result,
     * so counts and bytes fall into the same classes.
     */
    public static long roundUp(long size) {
        long spare = spareBits(size);
        return (size + spare) & ~spare;
    }

    /** The least size of the class. */
    public static long roundDown(long size) {
        long greatest = roundUp(size);
        return greatest == 0 ? 0 : greatest - spareBits(greatest - 1);
    }

    private static long spareBits(long size) {
        return size < 4 ? 0 : Long.highestOneBit(size) / 2 - 1;
    }
}
