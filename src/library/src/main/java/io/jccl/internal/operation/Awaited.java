package io.jccl.internal.operation;

import org.jspecify.annotations.Nullable;

/** What a thread waits for. */
public interface Awaited {
    boolean isDone();

    /** Sets the thread to unpark when any part of this finishes; null once that thread has stopped waiting. */
    default void setWaiter(@Nullable Thread thread) {}
}
