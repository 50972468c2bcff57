package io.jccl.internal.reduce;

/** One built-in operation on the arrays of {@link Tiles} of one type. */
interface TileLoop {
    /** Stores {@code (left ∘ right) / divisor} in {@code left}, and spoils {@code right}. */
    void combine(Object left, Object right, int count, int divisor);

    void divide(Object sums, int count, int divisor);
}
