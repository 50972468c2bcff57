package io.jccl.internal.reduce;

import io.jccl.internal.memory.Region;

/** A loop of the Vector API, which works on memory where it lies. Each is made for one choice of which operands are arrays. */
interface VectorKernel {
    int LEFT_ARRAY = 1;
    int RIGHT_ARRAY = 2;
    int TARGET_ARRAY = 4;
    int ARRAY_CHOICES = 8;

    /** As {@link Kernel#combine}, but returns the bytes done: it leaves what follows its last whole vector. */
    int combine(
            Region left, long leftAt, Region right, long rightAt, Region target, long targetAt, int bytes, int divisor);
}
