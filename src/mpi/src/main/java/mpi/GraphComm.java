package mpi;

import io.jccl.mpicore.Graph;

/** A communicator whose ranks are the nodes of a graph. */
public final class GraphComm extends Intracomm {
    protected GraphComm(long handle) throws MPIException {
        super(handle);
    }

    protected GraphComm(long[] handleAndRequest) {
        super(handleAndRequest);
    }

    @Override
    public GraphComm clone() {
        return Errors.unchecked(this::dup);
    }

    @Override
    public GraphComm dup() throws MPIException {
        return new GraphComm(dup(handle));
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return new GraphComm(iDup(handle));
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return withInfo(dup(), info);
    }

    public GraphParms getDims() throws MPIException {
        Graph graph = Errors.get(this, own -> own.topology(Graph.class));
        return new GraphParms(graph.index(), graph.edges());
    }

    public int[] getNeighbors(int rank) throws MPIException {
        return Errors.get(this, own -> own.topology(Graph.class).sources(own.checkedRank(rank)));
    }

    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return Errors.get(this, own -> own.topology(DistributedGraph.class).neighbours);
    }

    public int map(int[] index, int[] edges) throws MPIException {
        return Errors.get(this, own -> Group.orUndefined(own.placeIn(Graph.of(index, edges))));
    }
}
