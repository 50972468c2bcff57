package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Region;

/**
 * A kernel for 16-bit floats. For each tile it widens the operands to floats, combines them with the float kernel, and
 * rounds the result.
 */
record HalfKernel(DataType type, Kernel floats) {
    /** As {@link Kernel#combine}. */
    void combine(
            Tiles tiles,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            int bytes,
            int divisor) {
        int pairedBytes = type == DataType.BFLOAT16 ? bytes & -Integer.BYTES : 0;
        for (int done = 0; done < pairedBytes; done += Tiles.BYTES) {
            int part = Math.min(Tiles.BYTES, pairedBytes - done);
            Tiles.Tile firsts = tiles.left(DataType.INT32);
            Tiles.Tile seconds = tiles.right(DataType.INT32);
            firsts.load(left, leftAt + done, part);
            seconds.load(right, rightAt + done, part);
            combinePairs(tiles, firsts, seconds, part, divisor);
            firsts.store(target, targetAt + done, part);
        }
        if (pairedBytes < bytes) {
            accumulate(
                    tiles,
                    0,
                    left,
                    leftAt + pairedBytes,
                    right,
                    rightAt + pairedBytes,
                    target,
                    targetAt + pairedBytes,
                    bytes - pairedBytes,
                    divisor);
        }
    }

    /** As {@link Kernel#accumulate}. */
    void accumulate(
            Tiles tiles,
            int wide,
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            int bytes,
            int divisor) {
        Tiles.Tile sums = tiles.left(DataType.FLOAT32);
        Tiles.Tile addends = tiles.right(DataType.FLOAT32);
        for (int done = 0; done < bytes; done += Halves.TILE_BYTES) {
            int first = done / Short.BYTES;
            int count = Math.min(Halves.TILE_BYTES, bytes - done) / Short.BYTES;
            Halves.load(tiles, typeOf(wide & Kernel.WIDE_LEFT), left, leftAt, first, sums, count);
            Halves.load(tiles, typeOf(wide & Kernel.WIDE_RIGHT), right, rightAt, first, addends, count);
            floats.combinePlainly(
                    tiles, sums.memory, 0, addends.memory, 0, sums.memory, 0, count * Float.BYTES, divisor);
            Halves.store(tiles, typeOf(wide & Kernel.WIDE_TARGET), sums, target, targetAt, first, count);
        }
    }

    /** The tiles come with the operands, and meanwhile hold the floats of the first and of the second of each pair. */
    private void combinePairs(Tiles tiles, Tiles.Tile left, Tiles.Tile right, int bytes, int divisor) {
        int pairs = bytes / Integer.BYTES;
        long leftFloats = tiles.scratchAddress();
        long rightFloats = leftFloats + 2L * Tiles.BYTES;
        BrainFloatPairs.spread((int[]) left.array, leftFloats, pairs);
        BrainFloatPairs.spread((int[]) right.array, rightFloats, pairs);
        floats.combinePlainly(
                tiles, Region.ADDRESSES, leftFloats, Region.ADDRESSES, rightFloats, left.memory, 0, bytes, divisor);
        floats.combinePlainly(
                tiles,
                Region.ADDRESSES,
                leftFloats + bytes,
                Region.ADDRESSES,
                rightFloats + bytes,
                right.memory,
                0,
                bytes,
                divisor);
        BrainFloatPairs.join((int[]) left.array, (int[]) right.array, pairs);
    }

    private DataType typeOf(int wideFlag) {
        return wideFlag == 0 ? type : DataType.FLOAT32;
    }
}
