package io.jccl.internal.engine;

import java.util.concurrent.atomic.AtomicInteger;

/** Knows whether the current thread is in a group's body, where nothing has started and so nothing may be awaited. */
public final class Groups {
    /** Spares every other call the thread-local look-up. */
    private static final AtomicInteger OPEN_BODIES = new AtomicInteger();

    private static final ThreadLocal<Boolean> INSIDE = new ThreadLocal<>();

    private Groups() {}

    public static void runBody(Runnable body) {
        OPEN_BODIES.incrementAndGet();
        INSIDE.set(true);
        try {
            body.run();
        } finally {
            INSIDE.remove();
            OPEN_BODIES.decrementAndGet();
        }
    }

    public static void checkMayWait() {
        if (OPEN_BODIES.getPlain() > 0 && INSIDE.get() != null) {
            throw new IllegalStateException("a group's body may not wait, as nothing starts until it returns; "
                    + "use the operations that it is given, and wait after the group");
        }
    }
}
