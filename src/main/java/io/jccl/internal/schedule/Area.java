package io.jccl.internal.schedule;

/** The memories that a schedule names. */
public enum Area {
    INPUT,
    OUTPUT,
    SCRATCH,
    /** The message that a step is receiving. */
    INCOMING
}
