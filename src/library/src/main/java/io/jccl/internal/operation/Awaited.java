package io.jccl.internal.operation;

import org.jspecify.annotations.Nullable;

/** What a thread waits for. */
public interface Awaited {
    boolean isDone();

    /** Names the thread to unpark when some of it is done; null once that waits no more. */
    default void setWaiter(@Nullable Thread thread) {}
}
