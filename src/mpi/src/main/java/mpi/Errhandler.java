package mpi;

import io.jccl.mpicore.ErrorPolicy;

/** What a communicator does about an error: {@link MPI#ERRORS_RETURN} throws, and the others end the job. */
public final class Errhandler {
    protected long handle;

    protected Errhandler(long handle) {
        this.handle = handle;
    }

    protected static long getFatal() {
        return 1;
    }

    protected static long getReturn() {
        return 2;
    }

    protected static long getAbort() {
        return 3;
    }

    static Errhandler of(ErrorPolicy policy) {
        return switch (policy) {
            case FATAL -> MPI.ERRORS_ARE_FATAL;
            case RETURN -> MPI.ERRORS_RETURN;
            case ABORT -> MPI.ERRORS_ABORT;
        };
    }

    ErrorPolicy policy() {
        return handle == getReturn()
                ? ErrorPolicy.RETURN
                : handle == getAbort() ? ErrorPolicy.ABORT : ErrorPolicy.FATAL;
    }
}
