package io.jccl.internal.operation;

/** How much the program depends on a pending operation just now, from least to most. */
public enum Attention {
    NONE,

    /** It keeps testing it, or holds its future. It may be doing other things too. */
    WATCHING,

    /** A thread is blocked on it. */
    WAITING
}
