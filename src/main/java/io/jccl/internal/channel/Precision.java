package io.jccl.internal.channel;

/** How a program holds partial sums. */
public enum Precision {
    /** As elements of the call's own type. */
    PLAIN,
    /** Halves travel as they are, and their owner sums them in floats. */
    WIDE_SUMS,
    /** Halves are widened to floats as a window opens, travel so, and are rounded as it closes. */
    WIDENED
}
