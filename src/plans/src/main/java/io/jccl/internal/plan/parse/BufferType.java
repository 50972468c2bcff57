package io.jccl.internal.plan.parse;

/** The three buffers that a plan's rank has. */
public enum BufferType {
    INPUT,
    OUTPUT,
    SCRATCH
}
