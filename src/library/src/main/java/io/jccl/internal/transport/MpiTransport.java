package io.jccl.internal.transport;

/** A transport over an MPI communicator, which another binding to the same library could use as well. */
public interface MpiTransport extends Transport {
    /** The {@code MPI_Comm}. */
    long communicatorHandle();
}
