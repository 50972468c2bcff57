package io.jccl.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import io.jccl.internal.jit.OutOfLine;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Copies of whole elements of arrays. They start sooner than those of segments, which matters for short runs. */
final class ArrayCopies {
    private ArrayCopies() {}

    /** Returns false unless they are whole elements, in two arrays of one type. */
    @OutOfLine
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

    /** It gains only where the element's layout is a constant, so the types that fields are made of are spelt out. */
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
