package io.jccl.api;

import io.jccl.internal.memory.Booleans;
import io.jccl.internal.memory.Concatenation;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Reachability;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.SpanAccess;
import io.jccl.internal.memory.Swapped;
import io.jccl.internal.reduce.CombinerException;
import io.jccl.internal.reduce.Conversions;
import io.jccl.internal.reduce.LocalReduction;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.reduce.Types;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An immutable typed view of memory, at any alignment. It carries its count, so no call can run past a buffer.
 *
 * {@snippet :
 * double[] field = new double[10 * 10];
 * Span firstRow = Span.of(field).slice(0, 10);
 * Span lastColumn = Span.of(field).strided(9, 10, 1, 10);
 * world.allReduce(firstRow, ReduceOp.SUM);
 * world.broadcast(lastColumn, 0);
 *
 * try (Arena arena = Arena.ofShared()) {
 *     world.allReduce(Span.of(arena.allocate(800), DataType.INT64), ReduceOp.MAX);
 * }
 * }
 *
 * <p>Making a span copies nothing: what a call receives into it shows in the array, buffer or segment that it views. It
 * need not be contiguous, and ranks need not agree on how theirs are laid out. A span that names an element twice may
 * be sent, but never received into. Two spans are in place if they are the same, or were built the same way on the same
 * memory. Spans with gaps can be cut from each other at least 256 deep, where a box counts once for each axis.
 *
 * <p>No method here communicates or blocks. Offsets and counts are in elements, unless their names say bytes. A method
 * throws {@link IllegalArgumentException} for null, for a range outside the span, or for bytes that are not a whole
 * number of elements. {@link Communicator} says <a href="Communicator.html#memory">how long an arena must stay
 * open</a>.
 */
public final class Span {
    static {
        SpanAccess.install(new SpanAccess() {
            @Override
            protected Region region(Object span) {
                return ((Span) span).region;
            }

            @Override
            protected Object span(Region region, DataType type) {
                return typed(region, type, true);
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
     * {@return the whole array, as {@link DataType#UINT8}} True is sent as 1, and any byte but 0 is received as true.
     * It has no segment.
     */
    public static Span of(boolean[] array) {
        return typed(Booleans.of(present(array)), DataType.UINT8, true);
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

    /** {@return the rows as they are now, one after another} They may differ in length. */
    public static Span of(byte[][] rows) {
        return ofRows(rows, DataType.INT8, Span::of);
    }

    /** {@return the rows as they are now, one after another} They may differ in length. */
    public static Span of(short[][] rows) {
        return ofRows(rows, DataType.INT16, Span::of);
    }

    /** {@return the rows as they are now, one after another} They may differ in length. */
    public static Span of(char[][] rows) {
        return ofRows(rows, DataType.UINT16, Span::of);
    }

    /** {@return the rows as they are now, one after another} They may differ in length. */
    public static Span of(int[][] rows) {
        return ofRows(rows, DataType.INT32, Span::of);
    }

    /** {@return the rows as they are now, one after another} They may differ in length. */
    public static Span of(long[][] rows) {
        return ofRows(rows, DataType.INT64, Span::of);
    }

    /** {@return the rows as they are now, one after another} They may differ in length. */
    public static Span of(float[][] rows) {
        return ofRows(rows, DataType.FLOAT32, Span::of);
    }

    /** {@return the rows as they are now, one after another} They may differ in length. */
    public static Span of(double[][] rows) {
        return ofRows(rows, DataType.FLOAT64, Span::of);
    }

    /** {@return the parts, one after another} There is at least one. They have one type, and may be in any mix of memory. */
    public static Span concat(Span... parts) {
        return concat(Arrays.asList(present(parts)));
    }

    /** {@return the parts, one after another} There is at least one. They have one type, and may be in any mix of memory. */
    public static Span concat(List<Span> parts) {
        if (present(parts).isEmpty()) {
            throw new IllegalArgumentException("parts is empty, and so has no type; for no data, view an empty array");
        }
        List<Region> regions = new ArrayList<>(parts.size());
        boolean nativeOrder = true;
        for (Span part : parts) {
            if (part == null) {
                throw new IllegalArgumentException(
                        "parts[" + regions.size() + "] is null; leave it out, or view an empty array");
            } else if (part.type != parts.getFirst().type) {
                throw new IllegalArgumentException("parts[" + regions.size() + "] holds " + part.type
                        + " but parts[0] holds " + parts.getFirst().type
                        + "; they must have one type. Span.as views the same bytes as another");
            }
            regions.add(part.region);
            nativeOrder &= part.nativeOrder;
        }
        try {
            return typed(Concatenation.of(regions), parts.getFirst().type, nativeOrder);
        } catch (ArithmeticException overflow) {
            throw new IllegalArgumentException("parts have over 2^63 bytes in all; give fewer", overflow);
        }
    }

    /**
     * {@return {@code runs} runs of {@code runLength} consecutive elements, like an MPI vector type} The first starts
     * at {@code offset}, and each starts {@code stride} elements after the one before. The stride may be 0, but not
     * negative.
     */
    public Span strided(long offset, long runs, long runLength, long stride) {
        return typed(Shapes.strided(this, region, offset, runs, runLength, stride), type, nativeOrder);
    }

    /**
     * {@return a rectangular part of this span, like an MPI subarray} This span is the whole of a row-major array of
     * {@code shape}. The part starts at the corner {@code from}, and has the lengths {@code extent}.
     */
    public Span box(int[] shape, int[] from, int[] extent) {
        return typed(Shapes.box(this, region, shape, from, extent), type, nativeOrder);
    }

    /**
     * {@return these elements of this span, in this order, like an MPI indexed type} The indices are copied, so make
     * the span once and keep it. With an index that repeats, it may be sent, but not received into.
     *
     * {@snippet :
     * double[] values = {10, 11, 12, 13, 14};
     * double[] packed = new double[3];
     * Span.of(values).indexed(new int[] {4, 0, 3}).copyTo(Span.of(packed)); // 14, 10, 13
     * }
     */
    public Span indexed(int[] indices) {
        return typed(Shapes.indexed(this, region, indices), type, nativeOrder);
    }

    /**
     * {@return the bytes that a layout names, with its origin {@code originBytes} into this span} Every run must hold
     * whole elements.
     */
    public Span select(long originBytes, ByteLayout layout) {
        return typed(Shapes.select(this, region, originBytes, layout), type, nativeOrder);
    }

    /** {@return the same memory, for elements that are stored in the other byte order} They are swapped in transit, so it has no segment. */
    public Span byteSwapped() {
        Region swapped = Swapped.of(region, type.byteSize());
        Shapes.checkDepth(swapped.depth());
        return typed(swapped, type, nativeOrder);
    }

    /** {@return whether it is one piece of memory, and so has a {@link #segment()}} */
    public boolean isContiguous() {
        return region.isContiguous();
    }

    /** {@return whether the two spans have any byte of memory in common} Their gaps do not count. */
    public boolean overlaps(Span other) {
        if (other == null) {
            throw new IllegalArgumentException("other is null; pass a span");
        }
        return region.overlaps(other.region);
    }

    /**
     * Copies the elements to a span of the same count, which may not overlap this one. It converts between the four
     * floating types, rounding to nearest even; other types must be equal.
     *
     * @throws IllegalArgumentException if the counts or types do not fit, the spans overlap, an arena is closed or
     *     confined to another thread, or {@code target} is read-only or names an element twice
     * @throws IllegalStateException if another thread closes an arena during the copy
     */
    public void copyTo(Span target) {
        if (target == null || target.count != count) {
            throw new IllegalArgumentException("target is " + target + ", but must have the count of " + this
                    + "; use slice to pass part of a span");
        } else if (target.type != type && !(Types.isFloating(type) && Types.isFloating(target.type))) {
            throw new IllegalArgumentException("target holds " + target.type + " but this span holds " + type
                    + ", and only floating types are converted; Span.as views the same bytes as another");
        }
        checkMayWrite(target);
        try {
            if (target.type == type) {
                Region.copy(region.unattended(), 0, target.region.unattended(), 0, region.bytes());
            } else {
                Conversions.copy(type, region.unattended(), target.type, target.region.unattended(), count);
            }
        } catch (MemoryGoneException gone) {
            throw new IllegalStateException(
                    "another thread closed an arena during the copy; keep it open until that is over", gone);
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(target);
        }
    }

    /**
     * Reduces this span into {@code target}, on this rank alone. This span is any number of rows, each as long as
     * {@code target}. The result is that of a reduction over ranks that hold {@code target} and then each row, in that
     * order. So {@link ReduceOp#AVG} divides by one more than the rows. Nothing is sent, so {@link ReduceOp#via} has no
     * effect.
     *
     * {@snippet :
     * int[] sums = {1, 2};
     * Span.of(new int[] {10, 20, 100, 200}).combineInto(Span.of(sums), ReduceOp.SUM); // 111, 222
     * }
     *
     * @throws IllegalArgumentException if the types differ, this span is not whole rows, the op does not apply to the
     *     type, a row is not whole records of the op, or the memory is such as {@link #copyTo} refuses
     * @throws IllegalStateException if another thread closes an arena meanwhile
     * @throws JcclException if the op's {@link Combiner} throws
     */
    public void combineInto(Span target, ReduceOp op) {
        long rows = target == null || target.count == 0 ? 0 : count / target.count;
        if (target == null || target.type != type || rows * target.count != count || rows >= Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "target is " + target + ", but " + this
                            + " must be whole rows of its type and count, fewer than 2^31 - 1; use slice to pass part of a span");
        }
        Operator operator = Operator.forType(op, type);
        if (target.count % operator.recordLength() != 0) {
            throw new IllegalArgumentException("the op works on records of " + operator.recordLength()
                    + " elements, and is applied to " + target.count + " at a time; give whole records");
        }
        checkMayWrite(target);
        try {
            if (rows > 0) {
                new LocalReduction(type, region.unattended(), (int) rows, target.region.unattended()).run(operator);
            }
        } catch (MemoryGoneException gone) {
            throw new IllegalStateException(
                    "another thread closed an arena during the reduction; keep it open until that is over", gone);
        } catch (CombinerException thrown) {
            throw new JcclException("the op failed: " + thrown.getMessage(), thrown.getCause());
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(target);
        }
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

    /** {@return the same bytes as elements of another type} Nothing is converted, and every run must hold whole elements. */
    public Span as(DataType type) {
        if (type != null
                && !isContiguous()
                && type.byteSize() > this.type.byteSize()
                && !region.isMadeOf(type.byteSize())) {
            throw new IllegalArgumentException("a run of " + this + " is not a whole number of " + type
                    + " elements; make each a multiple of " + type.byteSize() + " bytes");
        }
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

    /**
     * {@return exactly the bytes that this span views}
     *
     * @throws IllegalStateException unless it {@link #isContiguous()}
     */
    public MemorySegment segment() {
        if (!isContiguous()) {
            throw new IllegalStateException(this + " is not one piece of memory, so it has no segment; use copyTo");
        }
        return region.segment();
    }

    /** {@return the count and type, such as {@code Span[8 FLOAT32]}} */
    @Override
    public String toString() {
        return "Span[" + count + " " + type + "]";
    }

    private void checkMayWrite(Span target) {
        Reachability.checkReadable(region, "this span", true);
        Reachability.checkReadable(target.region, "target", true);
        Reachability.checkWritable(target.region, "target");
        if (region.overlaps(target.region)) {
            throw new IllegalArgumentException("target overlaps this span; copy through separate memory");
        }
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

    private static <R> Span ofRows(R[] rows, DataType type, Function<R, Span> spanOfRow) {
        List<Region> regions = new ArrayList<>(present(rows).length);
        for (R row : rows) {
            if (row == null) {
                throw new IllegalArgumentException(
                        "rows[" + regions.size() + "] is null; for no data, give it an empty array");
            }
            regions.add(spanOfRow.apply(row).region);
        }
        return typed(Concatenation.of(regions), type, true);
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
