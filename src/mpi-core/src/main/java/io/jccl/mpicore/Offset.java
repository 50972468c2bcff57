package io.jccl.mpicore;

import org.jspecify.annotations.Nullable;

/** A buffer that starts some elements into an array. */
public record Offset(Object array, int elements) {
    /** Returns the array itself where that will do. */
    public static @Nullable Object of(@Nullable Object array, int elements) {
        return elements == 0 || array == null ? array : new Offset(array, elements);
    }

    static @Nullable Object arrayOf(@Nullable Object buffer) {
        return buffer instanceof Offset offset ? offset.array : buffer;
    }

    static int elementsOf(@Nullable Object buffer) {
        return buffer instanceof Offset offset ? offset.elements : 0;
    }
}
