package io.jccl.internal.engine;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Knows whether the current thread is in a group's body, where nothing has started and so nothing may be awaited. */
public final class GroupBody {
    /** Spares every other call the thread-local look-up. */
    private static final AtomicInteger OPEN_BODIES = new AtomicInteger();

    private static final ThreadLocal<Boolean> INSIDE = new ThreadLocal<>();

    private GroupBody() {}

    public static <T> void runBody(Consumer<T> body, T operations) {
        OPEN_BODIES.incrementAndGet();
        INSIDE.set(true);
        try {
            body.accept(operations);
        } finally {
            INSIDE.set(false);
            OPEN_BODIES.decrementAndGet();
        }
    }

    public static void checkMayWait() {
        if (OPEN_BODIES.get() > 0 && Objects.equals(INSIDE.get(), true)) {
            throw new IllegalStateException("a group's body may not wait, as nothing starts until it returns; "
                    + "use the operations that it is given, and wait after the group");
        }
    }
}
