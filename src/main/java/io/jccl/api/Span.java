package io.jccl.api;

import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.SpanAccess;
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
 * An immutable typed view of memory, at any alignment. It carries its count, so no call can run past a buffer.
 *
 * <p>A span never copies: what a call receives into it shows in the array, buffer or segment that it views.
 */
public final class Span {
    static {
        SpanAccess.install(new SpanAccess() {
            @Override
            protected Region region(Object span) {
                return ((Span) span).region;
            }
        });
    }

    private final Region region;
    private final DataType type;
    private final long count;
    private final boolean nativeOrder;

    private Span(Region region, DataType type, long count, boolean nativeOrder) {
        this.region = region;
        this.type = type;
        this.count = count;
        this.nativeOrder = nativeOrder;
    }

    /** {@return the whole array, as {@link DataType#INT8}} */
    public static Span of(byte[] array) {
        return ofArray(array, MemorySegment.ofArray(present(array)), array.length, DataType.INT8);
    }

    /** {@return the whole array, as {@link DataType#INT16}} */
    public static Span of(short[] array) {
        return ofArray(array, MemorySegment.ofArray(present(array)), array.length, DataType.INT16);
    }

    /** {@return the whole array, as {@link DataType#UINT16}} */
    public static Span of(char[] array) {
        return ofArray(array, MemorySegment.ofArray(present(array)), array.length, DataType.UINT16);
    }

    /** {@return the whole array, as {@link DataType#INT32}} */
    public static Span of(int[] array) {
        return ofArray(array, MemorySegment.ofArray(present(array)), array.length, DataType.INT32);
    }

    /** {@return the whole array, as {@link DataType#INT64}} */
    public static Span of(long[] array) {
        return ofArray(array, MemorySegment.ofArray(present(array)), array.length, DataType.INT64);
    }

    /** {@return the whole array, as {@link DataType#FLOAT32}} */
    public static Span of(float[] array) {
        return ofArray(array, MemorySegment.ofArray(present(array)), array.length, DataType.FLOAT32);
    }

    /** {@return the whole array, as {@link DataType#FLOAT64}} */
    public static Span of(double[] array) {
        return ofArray(array, MemorySegment.ofArray(present(array)), array.length, DataType.FLOAT64);
    }

    /**
     * {@return the buffer from its position to its limit at this moment} The position is never moved.
     *
     * @throws IllegalArgumentException if its elements are wider than a byte and not in native byte order
     */
    public static Span of(Buffer buffer) {
        return switch (present(buffer)) {
            case ByteBuffer bytes -> view(bytes, DataType.INT8, bytes.order());
            case ShortBuffer shorts -> view(shorts, DataType.INT16, shorts.order());
            case CharBuffer chars -> view(chars, DataType.UINT16, chars.order());
            case IntBuffer ints -> view(ints, DataType.INT32, ints.order());
            case LongBuffer longs -> view(longs, DataType.INT64, longs.order());
            case FloatBuffer floats -> view(floats, DataType.FLOAT32, floats.order());
            case DoubleBuffer doubles -> view(doubles, DataType.FLOAT64, doubles.order());
        };
    }

    /** {@return the whole segment, which may exceed 2 GiB and 2<sup>31</sup> elements} */
    public static Span of(MemorySegment segment, DataType type) {
        return typed(Region.of(present(segment)), type, true);
    }

    /** {@return {@code count} elements, starting {@code offset} elements into this span} */
    public Span slice(long offset, long count) {
        if (offset < 0 || count < 0 || count > this.count - offset) {
            throw new IllegalArgumentException(
                    "a slice of " + count + " elements at offset " + offset + " does not lie within " + this);
        }
        return new Span(region.slice(offset * type.byteSize(), count * type.byteSize()), type, count, nativeOrder);
    }

    /** {@return the part that {@code blocks} gives to {@code rank}} */
    public Span block(Blocks blocks, int rank) {
        long blockCount = present(blocks).count(rank);
        return slice(blockCount == 0 ? 0 : blocks.offset(rank), blockCount);
    }

    /** {@return the same bytes as elements of another type} Nothing is converted. */
    public Span as(DataType type) {
        return typed(region, type, nativeOrder);
    }

    /** {@return the number of elements} */
    public long count() {
        return count;
    }

    /** {@return the type of the elements} */
    public DataType type() {
        return type;
    }

    /** {@return exactly the bytes that this span views} */
    public MemorySegment segment() {
        return region.segment();
    }

    /** {@return the count and type, such as {@code Span[8 FLOAT32]}} */
    @Override
    public String toString() {
        return "Span[" + count + " " + type + "]";
    }

    private static Span view(Buffer buffer, DataType type, ByteOrder order) {
        MemorySegment segment;
        try {
            segment = MemorySegment.ofBuffer(buffer);
        } catch (IllegalArgumentException | UnsupportedOperationException noMemory) {
            throw new IllegalArgumentException(
                    "the buffer has no array or native memory behind it; copy it to an array", noMemory);
        }
        return typed(Region.of(segment), type, order.equals(ByteOrder.nativeOrder()));
    }

    private static Span ofArray(Object array, MemorySegment segment, int count, DataType type) {
        return new Span(Region.ofArray(array, segment), type, count, true);
    }

    private static Span typed(Region region, DataType type, boolean nativeOrder) {
        if (type == null) {
            throw new IllegalArgumentException("the type is null; pass a DataType");
        }
        if (!nativeOrder && type.byteSize() > 1) {
            throw new IllegalArgumentException(
                    "the buffer is not in native byte order, so its bytes would be misread as " + type
                            + "; call order(ByteOrder.nativeOrder()) on the ByteBuffer before filling it");
        }
        long count = region.bytes() >> Integer.numberOfTrailingZeros(type.byteSize());
        if (count * type.byteSize() != region.bytes()) {
            throw new IllegalArgumentException(region.bytes() + " bytes are not a whole number of " + type
                    + " elements; slice to a multiple of " + type.byteSize() + " bytes");
        }
        return new Span(region, type, count, nativeOrder);
    }

    private static <T> T present(@Nullable T argument) {
        if (argument == null) {
            throw new IllegalArgumentException("a span cannot be made from null; for no data, view an empty array");
        }
        return argument;
    }
}
