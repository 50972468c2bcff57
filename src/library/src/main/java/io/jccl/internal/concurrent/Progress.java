package io.jccl.internal.concurrent;

/** What a non-blocking step achieved. */
public enum Progress {
    IDLE,
    MOVED,
    DONE
}
