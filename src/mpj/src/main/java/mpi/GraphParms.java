package mpi;

/** A graph. Node k's edges end at {@code index[k]}. */
public class GraphParms {
    public int[] index;
    public int[] edges;

    public GraphParms() {
        this(new int[0], new int[0]);
    }

    GraphParms(int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
    }
}
