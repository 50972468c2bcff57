package io.jccl.internal.schedule;

/** What a reduction promises about the order of its operands, weakest first. */
public enum Order {
    /** Any order, so long as every rank gets the same. */
    ANY,
    /** Lower ranks on the left, grouped in any way. */
    RANKS,
    /** The serial loop {@code ((x0 ∘ x1) ∘ x2) ∘ …}. */
    SERIAL
}
