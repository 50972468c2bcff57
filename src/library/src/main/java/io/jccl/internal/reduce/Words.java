package io.jccl.internal.reduce;

import io.jccl.api.DataType;

/** Reduces eight bytes that travel as a {@code long}. It needs no tile and no kernel, and gives the same bits as they do. */
public final class Words {
    private Words() {}

    /** The result is divided by {@code divisor}, which is 1 except in the last step of an average. */
    public static long combine(DataType type, Operator.Kind kind, long left, long right, int divisor) {
        // These conversions give the one canonical NaN. Which payload the hardware keeps depends on the JIT.
        if (type == DataType.FLOAT64) {
            double result = Elements.ofDoubles(kind, Double.longBitsToDouble(left), Double.longBitsToDouble(right));
            return Double.doubleToLongBits(divisor == 1 ? result : result / divisor);
        } else if (type == DataType.FLOAT32) {
            return (long) ofFloatBits(kind, (int) (left >> Integer.SIZE), (int) (right >> Integer.SIZE), divisor)
                            << Integer.SIZE
                    | Integer.toUnsignedLong(ofFloatBits(kind, (int) left, (int) right, divisor));
        }
        int bits = Byte.SIZE * type.byteSize();
        int spare = Long.SIZE - bits;
        long word = 0;
        for (int shift = 0; shift < Long.SIZE; shift += bits) {
            word |= ofOthers(type, kind, left << shift >> spare, right << shift >> spare, divisor) << spare >>> shift;
        }
        return word;
    }

    private static int ofFloatBits(Operator.Kind kind, int left, int right, int divisor) {
        float result = Elements.ofFloats(kind, Float.intBitsToFloat(left), Float.intBitsToFloat(right));
        return Float.floatToIntBits(divisor == 1 ? result : result / divisor);
    }

    private static long ofOthers(DataType type, Operator.Kind kind, long left, long right, int divisor) {
        if (Types.isHalf(type)) {
            float result =
                    Elements.ofFloats(kind, Halves.toFloat(type, (short) left), Halves.toFloat(type, (short) right))
                            / divisor;
            return Halves.toHalf(type, Float.isNaN(result) ? Float.NaN : result);
        }
        boolean unsigned = Types.isUnsigned(type);
        return divisor == 1
                ? Elements.ofLongs(kind, unsigned, left, right)
                : IntegerMeans.ofTwo(unsigned, Byte.SIZE * type.byteSize(), left, right);
    }
}
