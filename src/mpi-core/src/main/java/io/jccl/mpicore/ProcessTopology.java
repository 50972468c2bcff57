package io.jccl.mpicore;

/** Who is next to whom in a communicator. Neighbours are listed in the order of a neighbour collective's blocks. */
public interface ProcessTopology {
    int ranks();

    int[] sources(int rank);

    int[] destinations(int rank);

    /**
     * The tag of a block. It is needed where a rank exchanges several blocks with one neighbour and order alone would
     * mismatch them.
     */
    default int tagOfBlock(int block, boolean sent) {
        return 0;
    }
}
