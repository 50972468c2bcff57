package mpi;

/** jccl has no intercommunicators, so the only one is the null one of {@link #getParent}. */
@SuppressWarnings("DoNotCallSuggester")
public final class Intercomm extends Comm {
    protected Intercomm(long handle) {
        super(handle);
    }

    protected Intercomm(long[] handleAndRequest) {
        super(handleAndRequest);
    }

    @Override
    public Intercomm clone() {
        return Errors.unchecked(this::dup);
    }

    @Override
    public Intercomm dup() throws MPIException {
        return new Intercomm(dup(handle));
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return new Intercomm(iDup(handle));
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return withInfo(dup(), info);
    }

    public int getRemoteSize() throws MPIException {
        throw Unsupported.intercommunicators();
    }

    public Group getRemoteGroup() throws MPIException {
        throw Unsupported.intercommunicators();
    }

    public Intracomm merge(boolean flag) throws MPIException {
        throw Unsupported.intercommunicators();
    }

    /** {@return the null communicator, as for any job that was not spawned} */
    public static Intercomm getParent() throws MPIException {
        MPI.check();
        return new Intercomm(0);
    }
}
