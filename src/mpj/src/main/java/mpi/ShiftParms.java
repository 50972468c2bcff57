package mpi;

/** The two ends of a shift. Past the edge of a grid, each is {@link MPI#PROC_NULL}. */
public class ShiftParms {
    public int rank_source;
    public int rank_dest;

    ShiftParms(int source, int dest) {
        rank_source = source;
        rank_dest = dest;
    }
}
