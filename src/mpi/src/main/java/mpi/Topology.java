package mpi;

/** Who is next to whom in a communicator. Neighbours are listed in the order of a neighbour collective's blocks. */
interface Topology {
    /** {@link MPI#CART} or the like. */
    int kind();

    int ranks();

    int[] sources(int rank);

    int[] destinations(int rank);

    /** Tells apart the blocks that a rank sends to one neighbour, where their order does not. */
    default int tagOfBlock(int block, boolean sent) {
        return 0;
    }
}
