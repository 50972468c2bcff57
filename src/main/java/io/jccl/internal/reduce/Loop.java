package io.jccl.internal.reduce;

/**
 * One built-in operation on one type, for up to a tile of elements. The JIT vectorises a loop that reads native memory and
 * writes an array, but none that writes one native stretch, or one array, while it reads another. So results go to an array.
 */
interface Loop {
    /** No count is larger. Masking one with it shows the JIT that no index can overflow, which it needs in order to vectorise. */
    int COUNT_MASK = 0xFFFF;

    /**
     * Stores {@code (left ∘ right) / divisor} in {@code results}, from {@code index} on. The addresses are aligned to their
     * elements. A loop that was made to work in place has its left operand in {@code results} instead.
     */
    void combine(Object results, int index, long leftAddress, long rightAddress, int count, int divisor);

    void divide(Object sums, int index, int count, int divisor);
}
