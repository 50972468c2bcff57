package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A graph that every rank knows. Node k's edges end at {@code index[k]}. */
final class Graph implements ProcessTopology {
    private final int[] index;
    private final int[] edges;

    private Graph(int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
    }

    static Graph of(int[] index, int[] edges) {
        int nodes = Fault.atLeast(index, 0, "index").length;
        for (int node = 0; node < nodes; node++) {
            Fault.unless(
                    index[node] >= (node == 0 ? 0 : index[node - 1]),
                    MPI.ERR_ARG,
                    "index must count the edges up to each node, and so never fall");
        }
        int count = nodes == 0 ? 0 : index[nodes - 1];
        int[] own = Arrays.copyOf(Fault.atLeast(edges, count, "edges"), count);
        Fault.unless(
                IntStream.of(own).allMatch(node -> node >= 0 && node < nodes),
                MPI.ERR_TOPOLOGY,
                "an edge leads to no node");
        return new Graph(index.clone(), own);
    }

    GraphParms parms() {
        return new GraphParms(index, edges);
    }

    @Override
    public int kind() {
        return MPI.GRAPH;
    }

    @Override
    public int ranks() {
        return index.length;
    }

    @Override
    public int[] sources(int rank) {
        return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
    }

    @Override
    public int[] destinations(int rank) {
        return sources(rank);
    }
}
