package io.jccl.internal.enqueue;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An operation kept from one blocking call to the next. It is taken under the engine's lock, and put back outside it. */
final class Spare<T> {
    private final AtomicReference<@Nullable T> kept = new AtomicReference<>();

    @Nullable
    T take() {
        T spare = kept.getAcquire();
        kept.setPlain(null);
        return spare;
    }

    void keep(T spare) {
        kept.setRelease(spare);
    }
}
