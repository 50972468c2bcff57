package io.jccl.internal.operation;

/** What a thread waits for. */
public interface Awaited {
    boolean isDone();
}
