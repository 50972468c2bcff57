package mpi;

/** An error of MPI's. Its message starts with the error's class, such as {@code MPI_ERR_RANK}. */
public class MPIException extends mpjdev.MPJDevException {
    private static final long serialVersionUID = 1;

    public MPIException() {}

    public MPIException(String message) {
        super(message);
    }

    public MPIException(Throwable cause) {
        super(cause);
    }
}
