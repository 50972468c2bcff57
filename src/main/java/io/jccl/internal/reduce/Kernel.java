package io.jccl.internal.reduce;

/** One built-in operation on one type, over native memory at any alignment. */
interface Kernel {
    /**
     * Stores {@code left ∘ right} in {@code target}, which may be exactly either operand, and returns the bytes done.
     * A vector kernel leaves the part after its last whole vector.
     */
    long combine(long left, long right, long target, long bytes);

    /** Divides each element in place, and returns the bytes done. */
    long divide(long address, long bytes, int divisor);
}
