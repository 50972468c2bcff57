package io.jccl.internal.transport;

/** Which threads may call MPI. */
public enum ThreadLevel {
    /** Only the thread that started it: {@code THREAD_SINGLE} or {@code THREAD_FUNNELED}. */
    ONE_THREAD,
    SERIALIZED,
    MULTIPLE
}
