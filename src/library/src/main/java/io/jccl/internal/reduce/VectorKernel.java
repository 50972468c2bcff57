package io.jccl.internal.reduce;

/** A loop of the Vector API. Unlike a {@link Loop} it can write native memory, which saves a copy. */
interface VectorKernel {
    /** As {@link Kernel#combine}, on addresses. Returns the bytes done: it leaves what follows its last whole vector. */
    int combine(long left, long right, long target, int bytes, int divisor);
}
