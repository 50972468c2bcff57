package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.jit.OutOfLine;
import java.lang.invoke.MethodHandles;

/** The loop for integers. {@link Specialiser} copies this class for each type and operation. */
final class IntegerLoop implements TileLoop {
    private static final Specialiser.Constants CONSTANTS = Specialiser.constantsOf(MethodHandles.lookup());
    private static final DataType TYPE = CONSTANTS.type();
    private static final Operator.Kind KIND = CONSTANTS.kind();
    private static final int BYTES = TYPE.byteSize();
    private static final boolean UNSIGNED = Types.isUnsigned(TYPE);

    @Override
    @OutOfLine
    public void combine(Object left, Object right, int count, int divisor) {
        if (BYTES == Long.BYTES) {
            combine((long[]) left, (long[]) right, count);
        } else if (BYTES == Integer.BYTES) {
            combine((int[]) left, (int[]) right, count);
        } else if (BYTES == Short.BYTES) {
            combine((short[]) left, (short[]) right, count);
        } else {
            combine((byte[]) left, (byte[]) right, count);
        }
        if (divisor > 1) {
            divide(left, count, divisor);
        }
    }

    @Override
    public void divide(Object sums, int count, int divisor) {
        for (int i = 0; i < count; i++) {
            if (BYTES == Long.BYTES) {
                ((long[]) sums)[i] = Elements.divide(TYPE, ((long[]) sums)[i], divisor);
            } else if (BYTES == Integer.BYTES) {
                ((int[]) sums)[i] = (int) Elements.divide(TYPE, ((int[]) sums)[i], divisor);
            } else if (BYTES == Short.BYTES) {
                ((short[]) sums)[i] = (short) Elements.divide(TYPE, ((short[]) sums)[i], divisor);
            } else {
                ((byte[]) sums)[i] = (byte) Elements.divide(TYPE, ((byte[]) sums)[i], divisor);
            }
        }
    }

    private static void combine(long[] left, long[] right, int count) {
        for (int i = 0; i < count; i++) {
            left[i] = Elements.ofLongs(KIND, UNSIGNED, left[i], right[i]);
        }
    }

    private static void combine(int[] left, int[] right, int count) {
        for (int i = 0; i < count; i++) {
            left[i] = Elements.ofInts(KIND, UNSIGNED, left[i], right[i]);
        }
    }

    private static void combine(short[] left, short[] right, int count) {
        for (int i = 0; i < count; i++) {
            left[i] = (short) Elements.ofInts(KIND, UNSIGNED, left[i], right[i]);
        }
    }

    private static void combine(byte[] left, byte[] right, int count) {
        for (int i = 0; i < count; i++) {
            left[i] = (byte) Elements.ofInts(KIND, UNSIGNED, left[i], right[i]);
        }
    }
}
