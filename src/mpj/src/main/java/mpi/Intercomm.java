package mpi;

import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.Intercommunicators;

/** A communicator between two groups. Its ranks in sends and receives are those of the other group. */
public class Intercomm extends Comm {
    Intercomm(CommBacking backing) {
        super(backing);
    }

    public int Remote_size() throws MPIException {
        return Remote_group().Size();
    }

    public Group Remote_group() throws MPIException {
        return get(own -> new Group(own.remoteWorldRanks()));
    }

    /** Collective. {@return a communicator of both groups} The one that says {@code high} comes last. */
    public Intracomm Merge(boolean high) throws MPIException {
        return get(own -> new Intracomm(Intercommunicators.merge(own, high)));
    }
}
