package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.jit.OutOfLine;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a {@link Concatenation} that all lie in arrays of one type. Copying between two such arrays starts five times
 * sooner than between segments, so short parts go through a small array of that type.
 */
final class ArrayParts {
    private static final int MAX_MEAN_PART_BYTES = 2 << 10;
    private static final int BOUNCE_BYTES = 8 << 10;
    private static final ThreadLocal<Map<Class<?>, Region>> BOUNCES = ThreadLocal.withInitial(HashMap::new);

    private final Class<?> type;
    private final int elementShift;
    private final Object[] arrays;

    /** The index in its array at which each part ends. */
    private final int[] endIndexes;

    private final long[] ends;

    private ArrayParts(Region[] parts, long[] ends, Class<?> type, int elementShift) {
        this.type = type;
        this.elementShift = elementShift;
        this.ends = ends;
        this.arrays = new Object[parts.length];
        this.endIndexes = new int[parts.length];
        for (int i = 0; i < parts.length; i++) {
            arrays[i] = requireNonNull(parts[i].array());
            endIndexes[i] = (int) ((parts[i].start() + parts[i].bytes()) >> elementShift);
        }
    }

    /** Null unless the parts are such, and short. */
    static @Nullable ArrayParts of(Region[] parts, long[] ends) {
        Object first = parts[0].array();
        if (first == null || parts[0].hidesArray() || ends[ends.length - 1] / parts.length > MAX_MEAN_PART_BYTES) {
            return null;
        }
        long elementBytes = segmentOf(first).maxByteAlignment();
        for (Region part : parts) {
            Object array = part.array();
            if (array == null
                    || array.getClass() != first.getClass()
                    || part.isReadOnly()
                    || ((part.start() | part.bytes()) & (elementBytes - 1)) != 0) {
                return null;
            }
        }
        return new ArrayParts(parts, ends, first.getClass(), Long.numberOfTrailingZeros(elementBytes));
    }

    /** As {@link Pieces#copy}, from the part that has the first byte. Returns false for a copy that cuts elements. */
    boolean copy(int firstPart, long offsetBytes, Region other, long otherOffsetBytes, long length, boolean gathers) {
        long mask = (1L << elementShift) - 1;
        Object otherArray = other.array();
        if (((offsetBytes | length) & mask) != 0) {
            return false;
        } else if (otherArray != null
                && otherArray.getClass() == type
                && ((other.start() + otherOffsetBytes) & mask) == 0) {
            copyElements(
                    firstPart,
                    offsetBytes,
                    otherArray,
                    (int) ((other.start() + otherOffsetBytes) >> elementShift),
                    length,
                    gathers);
            return true;
        } else if (!other.isContiguous()) {
            // It may want the same small array.
            return false;
        }
        Region bounce = bounce();
        int part = firstPart;
        for (long done = 0; done < length; done += BOUNCE_BYTES) {
            long step = Math.min(BOUNCE_BYTES, length - done);
            if (!gathers) {
                Region.copy(other, otherOffsetBytes + done, bounce, 0, step);
            }
            part = copyElements(part, offsetBytes + done, requireNonNull(bounce.array()), 0, step, gathers);
            if (gathers) {
                Region.copy(bounce, 0, other, otherOffsetBytes + done, step);
            }
        }
        return true;
    }

    /** Returns the part that has the next byte. */
    @OutOfLine
    private int copyElements(
            int firstPart, long offsetBytes, Object other, int otherIndex, long length, boolean gathers) {
        int part = firstPart;
        long at = offsetBytes;
        int index = otherIndex;
        for (long end = offsetBytes + length; at < end; part += at == ends[part] ? 1 : 0) {
            int ownIndex = endIndexes[part] - (int) ((ends[part] - at) >> elementShift);
            int count = (int) ((Math.min(ends[part], end) - at) >> elementShift);
            if (gathers) {
                System.arraycopy(arrays[part], ownIndex, other, index, count);
            } else {
                System.arraycopy(other, index, arrays[part], ownIndex, count);
            }
            index += count;
            at += (long) count << elementShift;
        }
        return part;
    }

    private Region bounce() {
        Region bounce = BOUNCES.get().get(type);
        if (bounce == null) {
            Object array = java.lang.reflect.Array.newInstance(type.componentType(), BOUNCE_BYTES >> elementShift);
            bounce = Region.ofArray(array, segmentOf(array));
            BOUNCES.get().put(type, bounce);
        }
        return bounce;
    }

    private static MemorySegment segmentOf(Object array) {
        return switch (array) {
            case byte[] bytes -> MemorySegment.ofArray(bytes);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            case char[] chars -> MemorySegment.ofArray(chars);
            case int[] ints -> MemorySegment.ofArray(ints);
            case long[] longs -> MemorySegment.ofArray(longs);
            case float[] floats -> MemorySegment.ofArray(floats);
            default -> MemorySegment.ofArray((double[]) array);
        };
    }
}
