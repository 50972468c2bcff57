package mpi;

/** What a communicator does about an error: {@link MPI#ERRORS_ARE_FATAL} or {@link MPI#ERRORS_RETURN}. */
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
}
