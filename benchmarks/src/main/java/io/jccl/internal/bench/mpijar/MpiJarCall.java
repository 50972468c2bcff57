package io.jccl.internal.bench.mpijar;

import mpi.MPIException;

/** An mpi.jar call as a {@code Runnable}, with no second object between the timed loop and the call. */
interface MpiJarCall extends Runnable {
    void call() throws MPIException;

    @Override
    default void run() {
        try {
            call();
        } catch (MPIException e) {
            throw failure(e);
        }
    }

    static void once(MpiJarCall action) {
        action.run();
    }

    static IllegalStateException failure(MPIException cause) {
        return new IllegalStateException("MPI's own call failed: " + cause.getMessage(), cause);
    }
}
