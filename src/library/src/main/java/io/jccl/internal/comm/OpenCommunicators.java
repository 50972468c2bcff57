package io.jccl.internal.comm;

/** Whatever must know whether the program has communicators open. */
public interface OpenCommunicators {
    /** One has been opened (1) or closed (-1). */
    void count(int change);
}
