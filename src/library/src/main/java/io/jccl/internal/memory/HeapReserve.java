package io.jccl.internal.memory;

import org.jspecify.annotations.Nullable;

/** Heap that is set aside, so that a rank that has run out can still stop its work and say why. */
public final class HeapReserve {
    /** In a small heap, G1 gives an array of this size a region of its own, so dropping it frees a whole region. */
    private static final int BYTES = 1 << 20;

    @SuppressWarnings("UnusedVariable") // It only takes up room.
    private static volatile byte @Nullable [] reserve;

    private HeapReserve() {}

    public static void setAside() {
        if (reserve == null) {
            reserve = new byte[BYTES - Long.BYTES * Long.BYTES];
        }
    }

    public static void releaseAfter(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            release();
        }
    }

    public static void release() {
        reserve = null;
    }
}
