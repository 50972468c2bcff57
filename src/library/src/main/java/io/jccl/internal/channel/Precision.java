package io.jccl.internal.channel;

/** How a program holds partial sums. */
public enum Precision {
    /** As elements of the call's own type. */
    PLAIN,
    /** Halves travel as they are, and their owner sums them in floats. */
    WIDE_SUMS,
    /** Elements are widened as a window opens, travel so, and are narrowed as it closes: halves as floats, integers as longs. */
    WIDENED
}
