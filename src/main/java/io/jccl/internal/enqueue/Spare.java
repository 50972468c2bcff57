package io.jccl.internal.enqueue;

import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** What one blocking call keeps for the next. It is taken under the engine's lock, and put back outside it. */
final class Spare<T> {
    private @Nullable T kept;

    @Nullable
    T peek() {
        T spare = kept;
        VarHandle.acquireFence();
        return spare;
    }

    @Nullable
    T take() {
        T spare = peek();
        kept = null;
        return spare;
    }

    void keep(T spare) {
        VarHandle.releaseFence();
        kept = spare;
    }
}
