package io.jccl.internal.concurrent;

/** The result of a non-blocking step: nothing could be done, some work was done, or all of it is done. */
public enum Progress {
    IDLE,
    MOVED,
    DONE
}
