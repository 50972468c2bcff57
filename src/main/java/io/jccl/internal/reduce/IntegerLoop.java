package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.jit.OutOfLine;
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
    @OutOfLine
    public void combine(Object results, int index, long rightAddress, int count, int divisor) {
        Buffer right = MEMORY.at(rightAddress);
        int rightIndex = RawBuffers.indexOf(rightAddress, BYTES);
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
        if (divisor > 1) {
            divide(results, index, count, divisor);
        }
    }

    @Override
    public void divide(Object sums, int index, int count, int divisor) {
        for (int i = index; i < index + count; i++) {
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
}
