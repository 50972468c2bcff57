package io.jccl.internal.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** The types of array that a segment can view. */
enum ArrayKind {
    BYTES(ValueLayout.JAVA_BYTE),
    SHORTS(ValueLayout.JAVA_SHORT_UNALIGNED),
    CHARS(ValueLayout.JAVA_CHAR_UNALIGNED),
    INTS(ValueLayout.JAVA_INT_UNALIGNED),
    FLOATS(ValueLayout.JAVA_FLOAT_UNALIGNED),
    LONGS(ValueLayout.JAVA_LONG_UNALIGNED),
    DOUBLES(ValueLayout.JAVA_DOUBLE_UNALIGNED);

    @SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
    final ValueLayout element;

    final int elementBytes;

    /** The right shift that turns an offset in bytes into an index. */
    final int shift;

    ArrayKind(ValueLayout element) {
        this.element = element;
        this.elementBytes = (int) element.byteSize();
        this.shift = Integer.numberOfTrailingZeros(elementBytes);
    }

    /** The kind of an array. Anything else, including native memory, counts as bytes. */
    static ArrayKind of(@Nullable Object array) {
        if (array instanceof double[] || array instanceof long[]) {
            return array instanceof double[] ? DOUBLES : LONGS;
        } else if (array instanceof float[] || array instanceof int[]) {
            return array instanceof float[] ? FLOATS : INTS;
        }
        return array instanceof short[] ? SHORTS : array instanceof char[] ? CHARS : BYTES;
    }

    /** A segment over the whole array; empty for an object that no segment can view. */
    static MemorySegment segmentOf(Object array) {
        return switch (of(array)) {
            case BYTES -> array instanceof byte[] bytes ? MemorySegment.ofArray(bytes) : MemorySegment.NULL;
            case SHORTS -> MemorySegment.ofArray((short[]) array);
            case CHARS -> MemorySegment.ofArray((char[]) array);
            case INTS -> MemorySegment.ofArray((int[]) array);
            case FLOATS -> MemorySegment.ofArray((float[]) array);
            case LONGS -> MemorySegment.ofArray((long[]) array);
            case DOUBLES -> MemorySegment.ofArray((double[]) array);
        };
    }
}
