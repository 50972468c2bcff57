package io.jccl.internal.operation;

import org.jspecify.annotations.Nullable;

/** What a thread waits for. */
public interface Awaited {
    boolean isDone();

    /** One of its operations that has not finished, for reports on the wait; null if it has none. */
    default @Nullable Operation<?> unfinishedOperation() {
        return null;
    }

    /** Called around each pause of a wait in which nothing has moved since {@code idleSinceNanos}. */
    default void onIdle(long idleSinceNanos) {}

    /** Whether an interrupt ends the wait. The thread's flag stays set either way. */
    default boolean isInterruptible() {
        return false;
    }

    /** Sets the thread to unpark when any part of this finishes; null once that thread has stopped waiting. */
    default void setWaiter(@Nullable Thread thread) {}
}
