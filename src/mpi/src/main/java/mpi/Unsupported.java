package mpi;

/** The errors of the parts of MPI that jccl does not have. They are thrown whatever the error handler. */
final class Unsupported {
    private Unsupported() {}

    static MPIException files() {
        return of("files");
    }

    static MPIException windows() {
        return of("windows");
    }

    static MPIException spawning() {
        return of("ports or spawning");
    }

    private static MPIException of(String feature) {
        return new MPIException(
                MPI.ERR_UNSUPPORTED_OPERATION,
                MPI.ERR_UNSUPPORTED_OPERATION,
                "jccl's mpi package has no " + feature
                        + "; use the real mpi.jar for this program, with jccl run in place of run-mpi");
    }
}
