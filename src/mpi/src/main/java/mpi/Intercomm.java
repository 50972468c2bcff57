package mpi;

import io.jccl.mpicore.Intercommunicators;

/** A communicator between two groups. Its ranks in sends and receives are those of the other group. It has no collective but the barrier. */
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
        return getRemoteGroup().getSize();
    }

    public Group getRemoteGroup() throws MPIException {
        return Errors.get(this, own -> new Group(own.remoteWorldRanks()));
    }

    /** {@return a communicator of both groups} The one that says {@code high} comes last. */
    public Intracomm merge(boolean high) throws MPIException {
        return new Intracomm(made(own -> Intercommunicators.merge(own, high)));
    }

    /** {@return the null communicator, as for any job that was not spawned} */
    public static Intercomm getParent() throws MPIException {
        MPI.check();
        return new Intercomm(0);
    }
}
