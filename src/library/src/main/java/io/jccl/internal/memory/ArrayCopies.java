package io.jccl.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Copies of whole elements of arrays. They have less fixed overhead than copies between segments, which matters for
 * short runs.
 */
final class ArrayCopies {
    private ArrayCopies() {}

    /** Copies and returns true if the range is whole elements, in two arrays of one type. Otherwise it does nothing. */
    static boolean tryBetween(Region from, long fromOffset, Region to, long toOffset, long bytes) {
        Object fromArray = from.array();
        Object toArray = to.array();
        if (bytes <= 0 || fromArray == null || toArray == null || to.hidesArray() || !to.liesIn(fromArray.getClass())) {
            return false;
        }
        long fromAt = from.start() + Objects.checkFromIndexSize(fromOffset, bytes, from.bytes());
        long toAt = to.start() + Objects.checkFromIndexSize(toOffset, bytes, to.bytes());
        int shift = ArrayKind.of(toArray).shift;
        if (Long.numberOfTrailingZeros(fromAt | toAt | bytes) < shift) {
            return false;
        }
        System.arraycopy(fromArray, (int) (fromAt >> shift), toArray, (int) (toAt >> shift), (int) (bytes >> shift));
        return true;
    }

    /**
     * Copies between a region's array and an address. That is faster only if the element's layout is a constant, so the
     * commonest types, double and float, have their own branches.
     */
    static void withAddress(Region own, long offsetBytes, long address, long bytes, boolean reads) {
        Object array = own.array();
        long at = own.start() + offsetBytes;
        long bits = at | bytes;
        if (array instanceof double[] elements && (bits & 7) == 0) {
            if (reads) {
                MemorySegment.copy(
                        elements, (int) (at >> 3), RawMemory.ALL, JAVA_DOUBLE_UNALIGNED, address, (int) (bytes >> 3));
            } else {
                MemorySegment.copy(
                        RawMemory.ALL, JAVA_DOUBLE_UNALIGNED, address, elements, (int) (at >> 3), (int) (bytes >> 3));
            }
        } else if (array instanceof float[] elements && (bits & 3) == 0) {
            if (reads) {
                MemorySegment.copy(
                        elements, (int) (at >> 2), RawMemory.ALL, JAVA_FLOAT_UNALIGNED, address, (int) (bytes >> 2));
            } else {
                MemorySegment.copy(
                        RawMemory.ALL, JAVA_FLOAT_UNALIGNED, address, elements, (int) (at >> 2), (int) (bytes >> 2));
            }
        } else if (reads) {
            own.copyTo(offsetBytes, address, bytes);
        } else {
            own.copyFrom(address, offsetBytes, bytes);
        }
    }
}
