package mpi;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import io.jccl.mpicore.Basic;
import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.TypeMap;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The elements of an array of objects that an offset, a count and a datatype name. */
final class ObjectBuffer {
    final int count;
    final Datatype type;

    private final @Nullable Object[] array;
    private final int offset;

    /** Where each element lies, from the offset; null if they lie in order, with no gap. */
    private final long @Nullable [] places;

    private final int length;

    ObjectBuffer(@Nullable Object buffer, int offset, int count, Datatype type) {
        TypeMap all = Datatype.mapOf(type).times(count);
        Fault.unless(
                Datatype.holdsObjects(type),
                ErrorClass.TYPE,
                "objects need MPI.OBJECT, or a type made of it, at both ends");
        this.count = count;
        this.type = type;
        this.offset = offset;
        this.length = elementsIn(all.bytes);
        if (buffer instanceof Object[] objects) {
            array = objects;
        } else if (length == 0) {
            array = new Object[0];
        } else {
            throw Fault.wrongBuffer(buffer, ", but MPI.OBJECT needs an array of objects; put it in one");
        }
        int first = elementsIn(all.trueLower);
        int end = elementsIn(all.trueUpper);
        if (length > 0 && ((long) offset + first < 0 || (long) offset + end > array.length)) {
            throw new Fault(
                    ErrorClass.BUFFER,
                    "the call reaches elements " + ((long) offset + first) + " to " + ((long) offset + end)
                            + " of an array that has " + array.length + "; pass a longer array, or a lower count");
        }
        places = all.isPlain() ? null : placesOf(all, first, end);
    }

    /** A collective's block for each rank, back to back. */
    static IntFunction<ObjectBuffer> even(@Nullable Object buffer, int offset, int count, Datatype type) {
        return rank -> block(buffer, offset, Math.multiplyExact(rank, count), count, type);
    }

    /** A V collective's block for each rank. */
    static IntFunction<ObjectBuffer> placed(
            @Nullable Object buffer, int offset, int[] counts, int[] displs, Datatype type) {
        return rank -> block(
                buffer,
                offset,
                Fault.atLeast(displs, rank + 1, "the array of displacements")[rank],
                Fault.atLeast(counts, rank + 1, "the array of counts")[rank],
                type);
    }

    /** {@code displacement} counts extents of the datatype. */
    static ObjectBuffer block(@Nullable Object buffer, int offset, int displacement, int count, Datatype type) {
        return new ObjectBuffer(
                buffer,
                Math.addExact(
                        offset, elementsIn(displacement * Datatype.mapOf(type).extent())),
                count,
                type);
    }

    /** The number of objects. */
    int length() {
        return length;
    }

    byte[] serialize() {
        @Nullable Object[] objects = new Object[length];
        Arrays.setAll(objects, i -> array[indexOf(i)]);
        return Serialization.write(objects);
    }

    /** Stores a message or block, which may be shorter than this buffer. */
    void store(byte[] message) {
        store(Serialization.read(message));
    }

    /** Stores a block that must fill this buffer. */
    void fill(byte[] block) {
        fill(Serialization.read(block));
    }

    void fill(@Nullable Object[] objects) {
        if (objects.length < length) {
            throw new Fault(
                    ErrorClass.COUNT,
                    objects.length + " objects were sent, and " + length
                            + " are expected; MPI wants the counts equal here");
        }
        store(objects);
    }

    /** Packed objects are their serialized length, and then those bytes. */
    byte[] pack() {
        byte[] bytes = serialize();
        return ByteBuffer.allocate(Integer.BYTES + bytes.length)
                .putInt(bytes.length)
                .put(bytes)
                .array();
    }

    /** Returns the position after what it has unpacked. */
    int unpack(byte[] packed, int position) {
        int start = position + Integer.BYTES;
        int bytes = position < 0 || start > packed.length
                ? -1
                : ByteBuffer.wrap(packed).getInt(position);
        Fault.unless(
                bytes >= 0 && bytes <= packed.length - start,
                ErrorClass.TRUNCATE,
                "the packed array does not hold whole objects at that position; send as many bytes as Pack returned");
        fill(Arrays.copyOfRange(packed, start, start + bytes));
        return start + bytes;
    }

    /** Returns {@code left ∘ right}, serialized as they are. The function gets arrays of this buffer's class, laid out by its datatype. */
    byte[] combine(User_function function, byte[] left, byte[] right) {
        ObjectBuffer in = blank();
        ObjectBuffer inOut = blank();
        in.fill(left);
        inOut.fill(right);
        function.Call(in.array, in.offset, inOut.array, inOut.offset, count, type);
        return inOut.serialize();
    }

    private ObjectBuffer blank() {
        TypeMap all = Datatype.mapOf(type).times(count);
        int before = Math.max(0, -elementsIn(all.trueLower));
        int after = Math.max(0, elementsIn(Math.max(all.trueUpper, all.extent())));
        return new ObjectBuffer(
                Array.newInstance(array.getClass().componentType(), before + after), before, count, type);
    }

    private void store(@Nullable Object[] objects) {
        if (objects.length > length) {
            throw new Fault(
                    ErrorClass.TRUNCATE,
                    objects.length + " objects were sent, but there is room for " + length + "; give a higher count");
        }
        Class<?> held = array.getClass().componentType();
        for (Object object : objects) {
            if (object != null && !held.isInstance(object)) {
                throw new Fault(
                        ErrorClass.TYPE,
                        "an object of class " + object.getClass().getTypeName() + " came for an array of "
                                + held.getTypeName() + "; receive into an array that can hold it");
            }
        }
        for (int i = 0; i < objects.length; i++) {
            array[indexOf(i)] = objects[i];
        }
    }

    private int indexOf(int element) {
        return offset + (places == null ? element : (int) places[element]);
    }

    /** Lets the datatype pick from an array whose elements are their own places. */
    private long[] placesOf(TypeMap all, int first, int end) {
        long[] picked = new long[length];
        all.spanOf(LongStream.range(first, end).toArray(), -all.trueLower, 1)
                .as(DataType.INT64)
                .copyTo(Span.of(picked));
        return picked;
    }

    private static int elementsIn(long bytes) {
        return Math.toIntExact(bytes / Basic.OBJECT.map.bytes);
    }
}
