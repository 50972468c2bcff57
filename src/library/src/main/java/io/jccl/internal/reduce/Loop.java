package io.jccl.internal.reduce;

import io.jccl.api.DataType;

/**
 * One built-in operation on one type, for up to a tile of elements: an array is updated from native memory.
 *
 * <p>This is the only form that the JIT vectorises in every program. With two arrays it cannot rule out overlap. With
 * two buffers it would need a version of the loop for each kind of buffer that the program uses anywhere, and it gives
 * up before that.
 */
interface Loop {
    /**
     * An upper bound on counts. Masking a count with it proves to the JIT that no index overflows, which it needs in
     * order to vectorise.
     */
    int COUNT_MASK = 0xFFFF;

    /**
     * The type that a loop counts and indexes in. The JIT does not vectorise {@code MIN} or {@code MAX} of bytes or
     * shorts, so those are packed in ints.
     */
    static DataType unitOf(DataType type, Operator.Kind kind) {
        boolean compares = kind == Operator.Kind.MIN || kind == Operator.Kind.MAX;
        return compares && type.byteSize() < Integer.BYTES ? DataType.INT32 : type;
    }

    /**
     * Sets {@code results}, from {@code index} on, to {@code (results ∘ right) / divisor}. The address must be aligned.
     * For integers the divisor must be 1 or 2.
     */
    void combine(Object results, int index, long rightAddress, int count, int divisor);
}
