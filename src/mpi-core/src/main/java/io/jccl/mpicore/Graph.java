package io.jccl.mpicore;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A graph that every rank knows. Node k's edges end at {@code index[k]}. */
public final class Graph implements ProcessTopology {
    private final int[] index;
    private final int[] edges;

    private Graph(int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
    }

    public static Graph of(int[] index, int[] edges) {
        int nodes = Fault.atLeast(index, 0, "index").length;
        for (int node = 0; node < nodes; node++) {
            Fault.unless(
                    index[node] >= (node == 0 ? 0 : index[node - 1]),
                    ErrorClass.ARG,
                    "index must count the edges up to each node, and so never fall");
        }
        int count = nodes == 0 ? 0 : index[nodes - 1];
        int[] own = Arrays.copyOf(Fault.atLeast(edges, count, "edges"), count);
        Fault.unless(
                IntStream.of(own).allMatch(node -> node >= 0 && node < nodes),
                ErrorClass.TOPOLOGY,
                "an edge leads to no node");
        return new Graph(index.clone(), own);
    }

    public int[] index() {
        return index.clone();
    }

    public int[] edges() {
        return edges.clone();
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
