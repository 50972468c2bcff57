package io.jccl.internal.proxy;

/** What a thread waits for. */
public interface Awaited {
    boolean isDone();
}
