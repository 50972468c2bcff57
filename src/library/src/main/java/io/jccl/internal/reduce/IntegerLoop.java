package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import java.lang.invoke.MethodHandles;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The loop for integers. {@link Specialiser} copies this class for each type and operation. */
final class IntegerLoop implements Loop {
    private static final Specialiser.Order ORDER = Specialiser.orderFor(MethodHandles.lookup());
    private static final DataType TYPE = ORDER.type;
    private static final Operator.Kind KIND = ORDER.kind;
    private static final DataType UNIT = Loop.unitOf(TYPE, KIND);
    private static final int BYTES = UNIT.byteSize();
    private static final int BITS = Byte.SIZE * TYPE.byteSize();
    private static final boolean UNSIGNED = Types.isUnsigned(TYPE);
    private static final RawBuffers MEMORY = new RawBuffers(UNIT);

    static {
        ORDER.copy = new IntegerLoop();
    }

    @Override
    public void combine(Object results, int index, long rightAddress, int count, int divisor) {
        Buffer right = MEMORY.at(rightAddress);
        int rightIndex = RawBuffers.indexOf(rightAddress, BYTES);
        if (KIND == Operator.Kind.AVG && divisor > 1) {
            average(results, index, right, rightIndex, count);
            return;
        }
        for (int i = 0; i < (count & COUNT_MASK); i++) {
            if (UNIT != TYPE) {
                int[] ints = (int[]) results;
                ints[index + i] = Elements.extremesOfLanes(
                        KIND, UNSIGNED, BITS, ints[index + i], ((IntBuffer) right).get(rightIndex + i));
            } else if (BYTES == Long.BYTES) {
                long[] longs = (long[]) results;
                longs[index + i] =
                        Elements.ofLongs(KIND, UNSIGNED, longs[index + i], ((LongBuffer) right).get(rightIndex + i));
            } else if (BYTES == Integer.BYTES) {
                int[] ints = (int[]) results;
                ints[index + i] =
                        Elements.ofInts(KIND, UNSIGNED, ints[index + i], ((IntBuffer) right).get(rightIndex + i));
            } else if (BYTES == Short.BYTES) {
                short[] shorts = (short[]) results;
                shorts[index + i] = (short)
                        Elements.ofInts(KIND, UNSIGNED, shorts[index + i], ((ShortBuffer) right).get(rightIndex + i));
            } else {
                byte[] bytes = (byte[]) results;
                bytes[index + i] = (byte)
                        Elements.ofInts(KIND, UNSIGNED, bytes[index + i], ((ByteBuffer) right).get(rightIndex + i));
            }
        }
    }

    /** Used only for an average over two ranks. With more, {@link IntegerMeans} widens and sums the elements. */
    private static void average(Object results, int index, Buffer right, int rightIndex, int count) {
        for (int i = 0; i < (count & COUNT_MASK); i++) {
            if (BYTES == Long.BYTES) {
                long[] longs = (long[]) results;
                longs[index + i] = mean(longs[index + i], ((LongBuffer) right).get(rightIndex + i));
            } else if (BYTES == Integer.BYTES) {
                int[] ints = (int[]) results;
                ints[index + i] = (int) mean(ints[index + i], ((IntBuffer) right).get(rightIndex + i));
            } else if (BYTES == Short.BYTES) {
                short[] shorts = (short[]) results;
                shorts[index + i] = (short) mean(shorts[index + i], ((ShortBuffer) right).get(rightIndex + i));
            } else {
                byte[] bytes = (byte[]) results;
                bytes[index + i] = (byte) mean(bytes[index + i], ((ByteBuffer) right).get(rightIndex + i));
            }
        }
    }

    private static long mean(long a, long b) {
        return IntegerMeans.ofTwo(UNSIGNED, BITS, a, b);
    }
}
