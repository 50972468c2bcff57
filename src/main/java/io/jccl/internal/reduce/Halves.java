package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;

/** Conversions between the 16-bit float types and {@code float}, by way of staging that holds the wide form. */
public final class Halves {
    private Halves() {}

    /** Reads {@code count} halves from {@code source} and leaves them as floats at {@code staging}. */
    public static void widen(DataType type, Region source, long offsetBytes, long staging, long count) {
        // The halves land in the upper part, where the floats never overtake the one being read.
        long halves = staging + count * Short.BYTES;
        source.copyTo(offsetBytes, halves, count * Short.BYTES);

        for (long i = 0; i < count; i++) {
            float wide = toFloat(type, RawMemory.getShort(halves + i * Short.BYTES));
            RawMemory.putInt(staging + i * Float.BYTES, Float.floatToRawIntBits(wide));
        }
    }

    /** Rounds the {@code count} floats at {@code staging}, which it overwrites, into {@code target}. */
    public static void narrow(DataType type, long staging, Region target, long offsetBytes, long count) {

        for (long i = 0; i < count; i++) {
            float wide = Float.intBitsToFloat(RawMemory.getInt(staging + i * Float.BYTES));
            RawMemory.putShort(staging + i * Short.BYTES, toHalf(type, wide));
        }
        target.copyFrom(staging, offsetBytes, count * Short.BYTES);
    }

    static float toFloat(DataType type, short half) {
        return type == DataType.BFLOAT16 ? Float.intBitsToFloat(half << Short.SIZE) : Float.float16ToFloat(half);
    }

    static short toHalf(DataType type, float value) {
        return type == DataType.BFLOAT16 ? toBrainFloat(value) : Float.floatToFloat16(value);
    }

    // Adding just under half a unit, and one more if the kept part is odd, rounds to nearest even.
    private static short toBrainFloat(float value) {
        int bits = Float.floatToIntBits(value);
        return (short) ((bits + 0x7FFF + ((bits >>> Short.SIZE) & 1)) >>> Short.SIZE);
    }
}
