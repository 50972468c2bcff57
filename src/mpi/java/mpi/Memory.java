package mpi;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes behind one of MPI's buffers.
 *
 * @param origin where among them the buffer starts
 */
record Memory(Span bytes, long origin) {
    /** A heap buffer reaches the whole of its array, as in mpi.jar. */
    static Memory of(@Nullable Object buffer) {
        if (buffer instanceof Buffer nio && nio.hasArray()) {
            Span array = spanOf(nio.array());
            return new Memory(
                    array.as(DataType.UINT8),
                    (long) nio.arrayOffset() * array.type().byteSize());
        } else if (buffer instanceof Buffer nio) {
            return new Memory(Span.of(MemorySegment.ofBuffer(nio.duplicate().clear()), DataType.UINT8), 0);
        }
        return new Memory(spanOf(buffer).as(DataType.UINT8), 0);
    }

    /** Of all that it keeps alive, as far as can be told. */
    static long capacityBytes(Object buffer) {
        return of(buffer).bytes.count();
    }

    /** With what lies before it, for a datatype that reaches back. A direct buffer's slice does not know of that itself. */
    Memory widened() {
        MemorySegment whole = bytes.segment().isNative()
                ? DirectBuffers.around(bytes.segment().address())
                : null;
        return whole == null
                ? this
                : new Memory(Span.of(whole, DataType.UINT8), bytes.segment().address() - whole.address());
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
        }
        throw new Fault(
                MPI.ERR_BUFFER,
                "the buffer is "
                        + (array == null ? "null" : "a " + array.getClass().getSimpleName())
                        + "; pass a Buffer or an array of a primitive type");
    }
}
