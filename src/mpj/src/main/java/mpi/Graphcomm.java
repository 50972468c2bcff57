package mpi;

import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.Graph;

/** A communicator whose ranks are the nodes of a graph. */
public class Graphcomm extends Intracomm {
    Graphcomm(CommBacking backing) {
        super(backing);
    }

    public GraphParms Get() throws MPIException {
        Graph graph = get(own -> own.topology(Graph.class));
        return new GraphParms(graph.index(), graph.edges());
    }

    public int[] Neighbours(int rank) throws MPIException {
        return get(own -> own.topology(Graph.class).sources(own.checkedRank(rank)));
    }

    /** {@return the rank that the caller would have in such a graph, or {@link MPI#UNDEFINED}} */
    public int Map(int[] index, int[] edges) throws MPIException {
        return get(own -> own.placeIn(Graph.of(index, edges)));
    }
}
