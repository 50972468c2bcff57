package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Region;

/** Conversions between the 16-bit float types and {@code float}. */
public final class Halves {
    /** How many 16-bit floats fill a tile once they are widened to floats. */
    static final int TILE_BYTES = Tiles.BYTES / 2;

    private static final int TILE_COUNT = TILE_BYTES / Short.BYTES;

    private Halves() {}

    /** Copies {@code count} elements, each side being floats or halves. */
    public static void convert(
            Tiles tiles,
            DataType from,
            Region source,
            long sourceAt,
            DataType to,
            Region target,
            long targetAt,
            long count) {
        Tiles.Tile floats = tiles.left(DataType.FLOAT32);
        for (long done = 0; done < count; done += TILE_COUNT) {
            int part = (int) Math.min(TILE_COUNT, count - done);
            if (part % 2 != 0
                    || !convertPairs(
                            tiles,
                            from,
                            source,
                            sourceAt + done * from.byteSize(),
                            to,
                            target,
                            targetAt + done * to.byteSize(),
                            part)) {
                load(tiles, from, source, sourceAt, done, floats, part);
                store(tiles, to, floats, target, targetAt, done, part);
            }
        }
    }

    /** The fast path between float and bfloat16. Returns false if the caller must use the general one. */
    private static boolean convertPairs(
            Tiles tiles,
            DataType from,
            Region source,
            long sourceAt,
            DataType to,
            Region target,
            long targetAt,
            int count) {
        boolean narrows = from == DataType.FLOAT32 && to == DataType.BFLOAT16;
        if (!narrows && !(from == DataType.BFLOAT16 && to == DataType.FLOAT32)) {
            return false;
        }
        Tiles.Tile floats = tiles.left(DataType.INT64);
        Tiles.Tile halves = tiles.right(DataType.INT32);
        (narrows ? floats : halves).load(source, sourceAt, count * from.byteSize());
        if (!narrows) {
            BrainFloatPairs.widenPairs((int[]) halves.array, (long[]) floats.array, count / 2);
        } else if (!BrainFloatPairs.narrowPairs((long[]) floats.array, (int[]) halves.array, count / 2)) {
            return false;
        }
        (narrows ? halves : floats).store(target, targetAt, count * to.byteSize());
        return true;
    }

    /** Fills a tile of floats from the halves or floats that start {@code first} elements after {@code offsetBytes}. */
    static void load(
            Tiles tiles, DataType type, Region source, long offsetBytes, long first, Tiles.Tile floats, int count) {
        Tiles.Tile tile = type == DataType.FLOAT32 ? floats : tiles.left(type);
        tile.load(source, offsetBytes + first * type.byteSize(), count * type.byteSize());
        if (type == DataType.FLOAT16) {
            widenFloat16((short[]) tile.array, (float[]) floats.array, count);
        } else if (type == DataType.BFLOAT16) {
            widenBrainFloat((short[]) tile.array, (float[]) floats.array, count);
        }
    }

    static void store(
            Tiles tiles, DataType type, Tiles.Tile floats, Region target, long offsetBytes, long first, int count) {
        Tiles.Tile tile = type == DataType.FLOAT32 ? floats : tiles.left(type);
        if (type == DataType.FLOAT16) {
            roundToFloat16((float[]) floats.array, (short[]) tile.array, count);
        } else if (type == DataType.BFLOAT16) {
            roundToBrainFloat((float[]) floats.array, (short[]) tile.array, count);
        }
        tile.store(target, offsetBytes + first * type.byteSize(), count * type.byteSize());
    }

    static float toFloat(DataType type, short half) {
        return type == DataType.BFLOAT16 ? Float.intBitsToFloat(half << Short.SIZE) : Float.float16ToFloat(half);
    }

    static short toHalf(DataType type, float value) {
        return type == DataType.BFLOAT16 ? toBrainFloat(value) : Float.floatToFloat16(value);
    }

    /** Adding just under half a unit, and one more if the kept part is odd, rounds to nearest even. */
    static int roundedUpperHalf(int floatBits) {
        return floatBits + 0x7FFF + ((floatBits >>> Short.SIZE) & 1);
    }

    private static short toBrainFloat(float value) {
        return (short) (roundedUpperHalf(Float.floatToIntBits(value)) >>> Short.SIZE);
    }

    private static void widenFloat16(short[] halves, float[] floats, int count) {
        for (int i = 0; i < count; i++) {
            floats[i] = Float.float16ToFloat(halves[i]);
        }
    }

    private static void widenBrainFloat(short[] halves, float[] floats, int count) {
        for (int i = 0; i < count; i++) {
            floats[i] = Float.intBitsToFloat(halves[i] << Short.SIZE);
        }
    }

    private static void roundToFloat16(float[] floats, short[] halves, int count) {
        for (int i = 0; i < count; i++) {
            halves[i] = Float.floatToFloat16(floats[i]);
        }
    }

    private static void roundToBrainFloat(float[] floats, short[] halves, int count) {
        for (int i = 0; i < count; i++) {
            halves[i] = toBrainFloat(floats[i]);
        }
    }
}
