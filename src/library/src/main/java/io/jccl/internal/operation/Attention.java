package io.jccl.internal.operation;

/** How much the program depends on a pending operation just now, from least to most. */
public enum Attention {
    NONE,

    /** The program keeps testing the operation, or holds its future. It may be doing other things too. */
    WATCHING,

    /** A thread is blocked on it. */
    WAITING
}
