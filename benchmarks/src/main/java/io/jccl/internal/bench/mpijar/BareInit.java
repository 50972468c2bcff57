package io.jccl.internal.bench.mpijar;

import mpi.MPI;
import mpi.MPIException;

/** Prints the seconds that {@code MPI.Init} takes on this rank, with no jccl in the process. */
public final class BareInit {
    private BareInit() {}

    public static void main(String[] args) throws MPIException {
        long startNanos = System.nanoTime();
        MPI.Init(args);
        System.out.println((double) (System.nanoTime() - startNanos) / 1e9);
        MPI.Finalize();
    }
}
