package io.jccl.internal.schedule;

/** The memories that a schedule names. */
public enum Area {
    INPUT,
    OUTPUT,
    SCRATCH,
    /**
     * Scratch that holds partial sums of 16-bit floats as 32-bit floats, so each chunk takes twice the room. Only a
     * compiled program has it.
     */
    WIDE_SCRATCH,
    /** The message that a step is receiving. */
    INCOMING
}
