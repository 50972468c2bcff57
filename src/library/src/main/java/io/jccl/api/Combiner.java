package io.jccl.api;

import java.lang.foreign.MemorySegment;

/**
 * The body of a user's own {@link ReduceOp}. It must be associative and safe to call from several threads. It may run
 * on a thread of the library's. If it throws, the call fails and the communicator is <a
 * href="Communicator.html#failures">broken</a>. {@link ReduceOp#of} has an example.
 */
@FunctionalInterface
public interface Combiner {
    /**
     * Stores {@code left ∘ right} in {@code left}, record by record.
     *
     * <p>Both hold the same whole number of records, aligned for the type, and are valid only during the call.
     * {@code left} comes from lower ranks, unless the op came from {@link ReduceOp#asCommutative()}.
     */
    void combine(MemorySegment left, MemorySegment right);
}
