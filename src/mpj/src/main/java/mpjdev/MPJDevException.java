package mpjdev;

/** The superclass of {@link mpi.MPIException}, as in MPJ Express. */
public class MPJDevException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MPJDevException() {}

    public MPJDevException(String message) {
        super(message);
    }

    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
