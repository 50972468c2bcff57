package io.jccl.internal.transport.mpijar;

import io.jccl.api.JcclException;
import mpi.MPIException;

/** A call of mpi.jar, whose checked exception becomes ours. */
interface MpiCall<T> {
    T call() throws MPIException;

    static <T> T get(MpiCall<T> call) {
        try {
            return call.call();
        } catch (MPIException failure) {
            throw failed(failure);
        }
    }

    static JcclException failed(MPIException failure) {
        return new JcclException("MPI reported an error: " + failure.getMessage(), failure);
    }
}
