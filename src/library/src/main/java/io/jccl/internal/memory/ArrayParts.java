package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a {@link Concatenation} that all lie in arrays of one type. An array copy has a fraction of the fixed
 * overhead of a copy between segments, which matters when parts are short.
 */
final class ArrayParts {
    private static final int MAX_MEAN_PART_BYTES = 2 << 10;

    private final ValueLayout element;
    private final int elementShift;
    private final Object[] arrays;

    /** The index in its array at which each part ends. */
    private final int[] endIndexes;

    private final long[] ends;

    private ArrayParts(Region[] parts, long[] ends, ValueLayout element) {
        this.element = element;
        this.elementShift = Long.numberOfTrailingZeros(element.byteSize());
        this.ends = ends;
        this.arrays = new Object[parts.length];
        this.endIndexes = new int[parts.length];
        for (int i = 0; i < parts.length; i++) {
            arrays[i] = requireNonNull(parts[i].array());
            endIndexes[i] = (int) ((parts[i].start() + parts[i].bytes()) >> elementShift);
        }
    }

    /**
     * Returns null unless all the parts are whole elements of writable arrays of one type, and are short on average.
     */
    static @Nullable ArrayParts of(Region[] parts, long[] ends) {
        Object first = parts[0].array();
        if (first == null || parts[0].hidesArray() || ends[ends.length - 1] / parts.length > MAX_MEAN_PART_BYTES) {
            return null;
        }
        ValueLayout element = ArrayKind.of(first).element;
        for (Region part : parts) {
            if (!part.liesIn(first.getClass())
                    || part.isReadOnly()
                    || ((part.start() | part.bytes()) & (element.byteSize() - 1)) != 0) {
                return null;
            }
        }
        return new ArrayParts(parts, ends, element);
    }

    boolean reaches(Region other) {
        return other.isAddressable() || other.liesIn(arrays[0].getClass());
    }

    /**
     * As {@link Pieces#copy}. {@code firstPart} holds the first byte, and {@code other} is a region that this
     * {@link #reaches}. Returns false, having copied nothing, if the range would split an element.
     */
    boolean copy(int firstPart, long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        Object otherArray = other.array();
        long otherAt = other.start() + otherOffsetBytes;
        if (((offsetBytes | length | (otherArray == null ? 0 : otherAt)) & ((1L << elementShift) - 1)) != 0) {
            return false;
        }
        long at = offsetBytes;
        long end = offsetBytes + length;
        for (int part = firstPart; at < end; part++) {
            int index = endIndexes[part] - (int) ((ends[part] - at) >> elementShift);
            int count = (int) ((Math.min(ends[part], end) - at) >> elementShift);
            if (otherArray == null && gathers) {
                MemorySegment.copy(arrays[part], index, RawMemory.ALL, element, otherAt, count);
            } else if (otherArray == null) {
                MemorySegment.copy(RawMemory.ALL, element, otherAt, arrays[part], index, count);
            } else if (gathers) {
                System.arraycopy(arrays[part], index, otherArray, (int) (otherAt >> elementShift), count);
            } else {
                System.arraycopy(otherArray, (int) (otherAt >> elementShift), arrays[part], index, count);
            }
            at += (long) count << elementShift;
            otherAt += (long) count << elementShift;
        }
        return true;
    }
}
