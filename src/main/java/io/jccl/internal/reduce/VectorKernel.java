package io.jccl.internal.reduce;

import io.jccl.internal.memory.Region;

/** A kernel that can also work in arrays where they lie. Each is made for one choice of which operands are arrays. */
interface VectorKernel extends Kernel {
    int NO_ARRAYS = 0;
    int LEFT_ARRAY = 1;
    int RIGHT_ARRAY = 2;
    int TARGET_ARRAY = 4;
    int ARRAY_CHOICES = 8;

    /** As {@link Kernel#combine}. An operand is a {@link Types#arrayClass} or addressable, as the kernel was made. */
    long combine(Region left, long leftAt, Region right, long rightAt, Region target, long targetAt, long bytes);
}
