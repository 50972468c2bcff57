package mpi;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a datatype's elements lie: one primitive, some other map repeated at even distances, or several at any. All is in bytes. */
final class TypeMap {
    static final TypeMap BYTE = new TypeMap(DataType.UINT8);
    static final TypeMap CHAR = new TypeMap(DataType.UINT16);
    static final TypeMap SHORT = new TypeMap(DataType.INT16);
    static final TypeMap INT = new TypeMap(DataType.INT32);
    static final TypeMap LONG = new TypeMap(DataType.INT64);
    static final TypeMap FLOAT = new TypeMap(DataType.FLOAT32);
    static final TypeMap DOUBLE = new TypeMap(DataType.FLOAT64);
    static final TypeMap FLOAT_COMPLEX = new TypeMap(DataType.FLOAT32, 2);
    static final TypeMap DOUBLE_COMPLEX = new TypeMap(DataType.FLOAT64, 2);
    static final TypeMap EMPTY = sequence(List.of(), List.of());

    /** What jccl takes its data for: the one primitive that all its elements are, or else bytes. */
    final DataType type;

    final long bytes;
    final long elements;

    /** MPI's bounds, which set the distance from one to the next, and those of its data. */
    final long lower;

    final long upper;
    final long trueLower;
    final long trueUpper;

    /** Whether its elements lie in order, with no gap. */
    final boolean dense;

    /** Whether the bounds were given by resizing. Such bounds decide those of any map made from it. */
    private final boolean resized;

    private final int alignment;

    /** The whole of them is repeated so often, at this distance. */
    private final List<TypeMap> parts;

    private final List<Long> offsets;
    private final long repeats;
    private final long stride;

    private TypeMap(DataType primitive) {
        this(primitive, 1);
    }

    /** A complex number is one element of two primitives. */
    private TypeMap(DataType primitive, int count) {
        type = primitive;
        bytes = (long) count * primitive.byteSize();
        elements = 1;
        lower = 0;
        trueLower = 0;
        upper = bytes;
        trueUpper = bytes;
        dense = true;
        resized = false;
        alignment = primitive.byteSize();
        parts = List.of();
        offsets = List.of();
        repeats = 1;
        stride = 0;
    }

    /** {@code bounds} is the lower and the upper, if it is resized. */
    private TypeMap(List<TypeMap> parts, List<Long> offsets, long repeats, long stride, long @Nullable [] bounds) {
        this.parts = parts;
        this.offsets = offsets;
        this.repeats = repeats;
        this.stride = stride;
        boolean anyResized = parts.stream().anyMatch(part -> part.resized);
        LongSummaryStatistics marks = new LongSummaryStatistics();
        LongSummaryStatistics data = new LongSummaryStatistics();
        Set<DataType> types = EnumSet.noneOf(DataType.class);
        long onceBytes = 0;
        long onceElements = 0;
        int widest = 1;
        boolean inOrder = true;
        for (int i = 0; i < parts.size(); i++) {
            TypeMap part = parts.get(i);
            long at = offsets.get(i);
            if (anyResized ? part.resized : part.bytes > 0) {
                marks.accept(at + part.lower);
                marks.accept(at + part.upper);
            }
            if (part.bytes > 0) {
                inOrder &= part.dense && (onceBytes == 0 || at + part.trueLower == data.getMax());
                data.accept(at + part.trueLower);
                data.accept(at + part.trueUpper);
                types.add(part.type);
                onceBytes += part.bytes;
                onceElements += part.elements;
                widest = Math.max(widest, part.alignment);
            }
        }
        long back = Math.min(0, Math.multiplyExact(repeats - 1, stride));
        long ahead = Math.max(0, (repeats - 1) * stride);
        type = types.size() == 1 ? types.iterator().next() : DataType.UINT8;
        bytes = Math.multiplyExact(onceBytes, repeats);
        elements = onceElements * repeats;
        alignment = widest;
        dense = bytes == 0 || (inOrder && (repeats == 1 || stride == onceBytes));
        resized = anyResized || bounds != null;
        trueLower = bytes == 0 ? 0 : data.getMin() + back;
        trueUpper = bytes == 0 ? 0 : data.getMax() + ahead;
        lower = bounds != null ? bounds[0] : marks.getCount() == 0 ? 0 : marks.getMin() + back;
        long end = bounds != null ? bounds[1] : marks.getCount() == 0 ? 0 : marks.getMax() + ahead;
        upper = resized ? end : lower + Math.ceilDiv(end - lower, alignment) * alignment;
    }

    static TypeMap sequence(List<TypeMap> parts, List<Long> offsets) {
        return new TypeMap(List.copyOf(parts), List.copyOf(offsets), 1, 0, null);
    }

    TypeMap repeated(long count, long strideBytes) {
        return count == 0
                ? EMPTY
                : count == 1 ? this : new TypeMap(List.of(this), List.of(0L), count, strideBytes, null);
    }

    TypeMap times(int count) {
        return repeated(Fault.count(count), extent());
    }

    TypeMap resized(long lowerBound, long extent) {
        return new TypeMap(List.of(this), List.of(0L), 1, 0, new long[] {lowerBound, lowerBound + extent});
    }

    long extent() {
        return upper - lower;
    }

    /** Whether many of it are simply so many bytes from the buffer's start. */
    boolean isPlain() {
        return dense && trueLower == 0 && extent() == bytes;
    }

    /** Its elements among {@code memory}'s bytes, if its origin is at this one. */
    Span view(Span memory, long origin) {
        if (dense) {
            return memory.slice(bytes == 0 ? 0 : origin + trueLower, bytes);
        }
        TypeMap first = parts.getFirst();
        if (parts.size() == 1 && first.dense && stride >= 0) {
            return memory.strided(origin + offsets.getFirst() + first.trueLower, repeats, first.bytes, stride);
        }
        List<Span> pieces = new ArrayList<>();
        for (long repeat = 0; repeat < repeats; repeat++) {
            for (int i = 0; i < parts.size(); i++) {
                pieces.add(parts.get(i).view(memory, origin + repeat * stride + offsets.get(i)));
            }
        }
        return Span.concat(pieces);
    }

    /** How many elements the first so many bytes of a run of it hold; -1 if they end inside one. */
    long elementsIn(long byteCount) {
        if (bytes == 0 || byteCount % bytes == 0) {
            return bytes == 0 ? 0 : byteCount / bytes * elements;
        }
        long onceBytes = bytes / repeats;
        long count = byteCount / onceBytes * (elements / repeats);
        long left = byteCount % onceBytes;
        for (TypeMap part : parts) {
            if (left < part.bytes) {
                long inPart = part.elementsIn(left);
                return inPart < 0 ? -1 : count + inPart;
            }
            left -= part.bytes;
            count += part.elements;
        }
        return -1;
    }

    /** The reverse. */
    long bytesOf(long elementCount) {
        if (elements == 0 || elementCount % elements == 0) {
            return elements == 0 ? 0 : elementCount / elements * bytes;
        }
        long onceElements = elements / repeats;
        long count = elementCount / onceElements * (bytes / repeats);
        long left = elementCount % onceElements;
        for (TypeMap part : parts) {
            count += part.bytesOf(Math.min(left, part.elements));
            left -= Math.min(left, part.elements);
        }
        return count;
    }
}
