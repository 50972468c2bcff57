package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import java.nio.IntBuffer;

/**
 * Converts between bfloat16 and float, reading two bfloat16 values as one int. The JIT vectorises a loop that uses only
 * ints or only floats, but not one that converts. So bits are written to memory as one type and read back as the other.
 */
final class BrainFloatPairs {
    private static final int UPPER = 0xFFFF0000;
    private static final RawBuffers MEMORY = new RawBuffers(DataType.INT32);

    private BrainFloatPairs() {}

    /** Stores the first of each pair as floats at an address, and the second of each after them. */
    static void spread(int[] halves, long floatsAddress, int pairs) {
        widen(halves, Short.SIZE, floatsAddress, pairs);
        widen(halves, 0, floatsAddress + (long) pairs * Float.BYTES, pairs);
    }

    /** Rounds the bits of floats, and pairs them in {@code firsts}. Any NaN must be the canonical one. */
    static void join(int[] firsts, int[] seconds, int pairs) {
        for (int i = 0; i < pairs; i++) {
            firsts[i] =
                    (Halves.roundedUpperHalf(firsts[i]) >>> Short.SIZE) | (Halves.roundedUpperHalf(seconds[i]) & UPPER);
        }
    }

    /**
     * Rounds a tile of floats, two in each long. Returns false if one is NaN, because rounding it could carry into its
     * neighbour.
     */
    static boolean narrowPairs(long[] floats, int[] halves, int pairs) {
        long nans = 0;
        for (int i = 0; i < pairs; i++) {
            nans |= (floats[i] & 0x7FFFFFFF_7FFFFFFFL) + 0x007FFFFF_007FFFFFL;
        }
        for (int i = 0; i < pairs; i++) {
            long rounded = floats[i] + 0x00007FFF_00007FFFL + ((floats[i] >>> Short.SIZE) & 0x00000001_00000001L);
            floats[i] = ((rounded >>> Short.SIZE) & 0xFFFFL) | ((rounded >>> Integer.SIZE) & 0xFFFF0000L);
        }
        for (int i = 0; i < pairs; i++) {
            halves[i] = (int) floats[i];
        }
        return (nans & 0x80000000_80000000L) == 0;
    }

    static void widenPairs(int[] halves, long[] floats, int pairs) {
        for (int i = 0; i < pairs; i++) {
            floats[i] = halves[i];
        }
        for (int i = 0; i < pairs; i++) {
            floats[i] = ((floats[i] & 0xFFFFL) << Short.SIZE) | ((floats[i] & 0xFFFF0000L) << Integer.SIZE);
        }
    }

    private static void widen(int[] halves, int shift, long floatsAddress, int pairs) {
        IntBuffer floats = (IntBuffer) MEMORY.at(floatsAddress);
        int index = RawBuffers.indexOf(floatsAddress, Float.BYTES);
        for (int i = 0; i < (pairs & Loop.COUNT_MASK); i++) {
            floats.put(index + i, (halves[i] << shift) & UPPER);
        }
    }
}
