package mpi;

/** An error of MPI's, as a communicator with {@link MPI#ERRORS_RETURN} reports it. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errorCode;
    private final int errorClass;

    protected MPIException(int code, int errorClass, String message) {
        super(message);
        this.errorCode = code;
        this.errorClass = errorClass;
    }

    public MPIException(String message) {
        this(0, 0, message);
    }

    public MPIException(Throwable cause) {
        super(cause);
        this.errorCode = 0;
        this.errorClass = 0;
    }

    public int getErrorCode() {
        return errorCode;
    }

    /** {@return one of the {@code ERR_} constants of {@link MPI}} */
    public int getErrorClass() {
        return errorClass;
    }
}
