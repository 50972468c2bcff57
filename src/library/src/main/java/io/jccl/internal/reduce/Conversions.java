package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.Region;

/** Copies between two of the floating types, rounding once, to nearest even. */
public final class Conversions {
    private static final int TILE_COUNT = Tiles.BYTES / Double.BYTES;

    private Conversions() {}

    public static void copy(DataType from, Region source, DataType to, Region target, long count) {
        Tiles tiles = new Tiles();
        if (from != DataType.FLOAT64 && to != DataType.FLOAT64) {
            Halves.convert(tiles, from, source, 0, to, target, 0, count);
            return;
        }
        Tiles.Tile floatTile = tiles.left(DataType.FLOAT32);
        Tiles.Tile doubleTile = tiles.left(DataType.FLOAT64);
        float[] floats = (float[]) floatTile.array;
        double[] doubles = (double[]) doubleTile.array;
        for (long done = 0; done < count; done += TILE_COUNT) {
            int part = (int) Math.min(TILE_COUNT, count - done);
            if (from == DataType.FLOAT64) {
                doubleTile.load(source, done * Double.BYTES, part * Double.BYTES);
                for (int i = 0; i < part; i++) {
                    floats[i] = to == DataType.FLOAT32 ? (float) doubles[i] : roundedToOdd(doubles[i]);
                }
                Halves.store(tiles, to, floatTile, target, 0, done, part);
            } else {
                Halves.load(tiles, from, source, 0, done, floatTile, part);
                for (int i = 0; i < part; i++) {
                    doubles[i] = floats[i];
                }
                doubleTile.store(target, done * Double.BYTES, part * Double.BYTES);
            }
        }
    }

    /**
     * Rounds to odd: of the two floats around an inexact value, takes the one with an odd last bit. That float is never
     * a tie for a narrower type, so rounding it again gives the same result as rounding only once.
     */
    private static float roundedToOdd(double value) {
        float nearest = (float) value;
        if ((double) nearest == value || Double.isNaN(value) || (Float.floatToRawIntBits(nearest) & 1) != 0) {
            return nearest;
        }
        return Math.nextAfter(nearest, value);
    }
}
