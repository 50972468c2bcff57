package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.jit.OutOfLine;

/**
 * Combines tiles of bfloat16, read as ints of two each. The JIT vectorises loops that stay with ints or with floats,
 * but none that goes from shorts to either, or between the two; so bits change type by being copied.
 */
final class BrainFloatPairs {
    /** The tiles that hold the operands, and then the result on the left. */
    static final DataType LANES = DataType.UINT32;

    private static final int UPPER = 0xFFFF0000;

    private BrainFloatPairs() {}

    static void combine(Tiles tiles, TileLoop floatLoop, int pairs, int divisor) {
        int[] left = (int[]) tiles.left(LANES).array;
        int[] right = (int[]) tiles.right(LANES).array;
        Tiles.Tile bits = tiles.left(DataType.INT32);
        Tiles.Tile leftFloats = tiles.left(DataType.FLOAT32);
        Tiles.Tile rightFloats = tiles.right(DataType.FLOAT32);
        for (int shift = 0; shift <= Short.SIZE; shift += Short.SIZE) {
            widen(left, shift, (int[]) bits.array, pairs);
            leftFloats.load(bits.memory, 0, pairs * Float.BYTES);
            widen(right, shift, (int[]) bits.array, pairs);
            rightFloats.load(bits.memory, 0, pairs * Float.BYTES);
            floatLoop.combine(leftFloats.array, rightFloats.array, pairs, divisor);
            bits.load(leftFloats.memory, 0, pairs * Float.BYTES);
            round((int[]) bits.array, shift, left, pairs);
        }
    }

    /** Rounds a tile of floats, two in each long. Returns false if any is NaN, whose bits would carry into its neighbour. */
    @OutOfLine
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

    @OutOfLine
    static void widenPairs(int[] halves, long[] floats, int pairs) {
        for (int i = 0; i < pairs; i++) {
            floats[i] = halves[i];
        }
        for (int i = 0; i < pairs; i++) {
            floats[i] = ((floats[i] & 0xFFFFL) << Short.SIZE) | ((floats[i] & 0xFFFF0000L) << Integer.SIZE);
        }
    }

    @OutOfLine
    private static void widen(int[] packed, int shift, int[] floatBits, int pairs) {
        for (int i = 0; i < pairs; i++) {
            floatBits[i] = (packed[i] << shift) & UPPER;
        }
    }

    @OutOfLine
    private static void round(int[] floatBits, int shift, int[] packed, int pairs) {
        int kept = ~(UPPER >>> shift);
        for (int i = 0; i < pairs; i++) {
            packed[i] = (packed[i] & kept) | ((Halves.roundedUpperHalf(floatBits[i]) & UPPER) >>> shift);
        }
    }
}
