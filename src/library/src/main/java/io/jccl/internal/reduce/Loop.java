package io.jccl.internal.reduce;

import io.jccl.api.DataType;

/**
 * One built-in operation on one type, for up to a tile of elements: an array is updated from native memory.
 *
 * <p>That is the only form which the JIT vectorises in any program. Two arrays might overlap. Two buffers need more copies of
 * the loop than it will make, one for each kind of buffer that the program has used elsewhere.
 */
interface Loop {
    /** No count is larger. Masking one with it shows the JIT that no index can overflow, which it needs in order to vectorise. */
    int COUNT_MASK = 0xFFFF;

    /** What a loop counts and indexes in. The JIT vectorises no comparison of bytes or shorts, so those go by whole ints. */
    static DataType unitOf(DataType type, Operator.Kind kind) {
        boolean compares = kind == Operator.Kind.MIN || kind == Operator.Kind.MAX;
        return compares && type.byteSize() < Integer.BYTES ? DataType.INT32 : type;
    }

    /** Makes {@code results}, from {@code index} on, {@code (results ∘ right) / divisor}. The address is aligned. Integers divide only by 1 or 2. */
    void combine(Object results, int index, long rightAddress, int count, int divisor);
}
