package io.jccl.internal.schedule;

/** The memories that a schedule names. */
public enum Area {
    INPUT,
    OUTPUT,
    SCRATCH,
    /** Scratch that holds partial sums of halves as floats. Only a compiled program has it; each chunk takes two. */
    WIDE_SCRATCH,
    /** The message that a step is receiving. */
    INCOMING
}
