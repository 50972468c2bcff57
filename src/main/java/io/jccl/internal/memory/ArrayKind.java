package io.jccl.internal.memory;

import org.jspecify.annotations.Nullable;

/** The types of array that a segment can view. */
enum ArrayKind {
    BYTES(Byte.BYTES),
    SHORTS(Short.BYTES),
    CHARS(Character.BYTES),
    INTS(Integer.BYTES),
    FLOATS(Float.BYTES),
    LONGS(Long.BYTES),
    DOUBLES(Double.BYTES);

    final int elementBytes;

    /** Turns an offset in bytes into an index. */
    final int shift;

    ArrayKind(int elementBytes) {
        this.elementBytes = elementBytes;
        this.shift = Integer.numberOfTrailingZeros(elementBytes);
    }

    /** Any other memory counts as bytes. */
    static ArrayKind of(@Nullable Object array) {
        if (array instanceof double[] || array instanceof long[]) {
            return array instanceof double[] ? DOUBLES : LONGS;
        } else if (array instanceof float[] || array instanceof int[]) {
            return array instanceof float[] ? FLOATS : INTS;
        }
        return array instanceof short[] ? SHORTS : array instanceof char[] ? CHARS : BYTES;
    }
}
