package io.jccl.internal.comm;

/** A way for all ranks to exchange byte arrays of any lengths. */
public interface AllGather {
    /** Collective. Returns each rank's array, by rank. */
    byte[][] allGather(byte[] own);
}
