package mpi;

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
}
