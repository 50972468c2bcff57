package io.jccl.mpicore;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes behind one of MPI's buffers.
 *
 * @param origin where among them the buffer starts
 */
record BufferBytes(Span bytes, long origin) {
    /**
     * A heap buffer reaches the whole of its array, as in mpi.jar. If a datatype {@code reachesBack}, a direct buffer's slice is
     * given what lies before it. The elements of a typed buffer are seen in native byte order, whatever its own.
     */
    static BufferBytes of(@Nullable Object buffer, boolean reachesBack) {
        if (!(buffer instanceof Buffer nio)) {
            Span array = spanOf(Offset.arrayOf(buffer));
            return new BufferBytes(
                    array.as(DataType.UINT8),
                    (long) Offset.elementsOf(buffer) * array.type().byteSize());
        } else if (nio.hasArray()) {
            Span array = spanOf(nio.array());
            return new BufferBytes(
                    array.as(DataType.UINT8),
                    (long) nio.arrayOffset() * array.type().byteSize());
        }
        MemorySegment own = MemorySegment.ofBuffer(nio.duplicate().clear());
        MemorySegment around = reachesBack && own.isNative() ? DirectBuffers.around(own.address()) : null;
        Span bytes = Span.of(around == null ? own : around, DataType.UINT8);
        long origin = around == null ? 0 : own.address() - around.address();
        DataType swapped = swappedType(nio);
        if (swapped == null) {
            return new BufferBytes(bytes, origin);
        }
        long skipped = origin % swapped.byteSize();
        Span elements = bytes.slice(skipped, (bytes.count() - skipped) & -swapped.byteSize())
                .as(swapped);
        return new BufferBytes(elements.byteSwapped().as(DataType.UINT8), origin - skipped);
    }

    /**
     * Refuses to reduce wide elements in a {@code ByteBuffer} that is not in native order. Its elements may have been
     * put in the buffer's order or copied from an array in native order, and there is no way to tell.
     */
    static void checkReducible(@Nullable Object buffer, int count, TypeMap map) {
        if (count > 0
                && map.alignment > 1
                && buffer instanceof ByteBuffer bytes
                && bytes.order() != ByteOrder.nativeOrder()) {
            throw new Fault(
                    ErrorClass.BUFFER,
                    "a reduction of elements wider than a byte got a ByteBuffer that is not in native byte order; make it "
                            + "with MPI.newByteBuffer, call order(ByteOrder.nativeOrder()) before filling it, or pass a "
                            + "typed view such as asDoubleBuffer()");
        }
    }

    /** A type as wide as the buffer's elements, if they are not in native byte order. */
    @SuppressWarnings("IfChainToSwitch") // A switch on types is slow to link in a cold JVM.
    private static @Nullable DataType swappedType(Buffer buffer) {
        if (buffer instanceof DoubleBuffer doubles) {
            return unlessNative(doubles.order(), DataType.INT64);
        } else if (buffer instanceof LongBuffer longs) {
            return unlessNative(longs.order(), DataType.INT64);
        } else if (buffer instanceof FloatBuffer floats) {
            return unlessNative(floats.order(), DataType.INT32);
        } else if (buffer instanceof IntBuffer ints) {
            return unlessNative(ints.order(), DataType.INT32);
        } else if (buffer instanceof ShortBuffer shorts) {
            return unlessNative(shorts.order(), DataType.INT16);
        }
        return buffer instanceof CharBuffer chars ? unlessNative(chars.order(), DataType.INT16) : null;
    }

    private static @Nullable DataType unlessNative(ByteOrder order, DataType type) {
        return order == ByteOrder.nativeOrder() ? null : type;
    }

    @SuppressWarnings("IfChainToSwitch") // A switch on types is slow to link in a cold JVM.
    private static Span spanOf(@Nullable Object array) {
        if (array instanceof double[] doubles) {
            return Span.of(doubles);
        } else if (array instanceof int[] ints) {
            return Span.of(ints);
        } else if (array instanceof float[] floats) {
            return Span.of(floats);
        } else if (array instanceof long[] longs) {
            return Span.of(longs);
        } else if (array instanceof byte[] bytes) {
            return Span.of(bytes);
        } else if (array instanceof char[] chars) {
            return Span.of(chars);
        } else if (array instanceof short[] shorts) {
            return Span.of(shorts);
        } else if (array instanceof boolean[] flags) {
            return Span.of(flags);
        }
        throw Fault.wrongBuffer(array, "; pass a Buffer or an array of a primitive type");
    }
}
