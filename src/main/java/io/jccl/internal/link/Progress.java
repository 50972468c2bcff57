package io.jccl.internal.link;

/** What a non-blocking step achieved. */
public enum Progress {
    IDLE,
    MOVED,
    DONE
}
