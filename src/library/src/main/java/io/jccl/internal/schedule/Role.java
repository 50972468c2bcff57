package io.jccl.internal.schedule;

/**
 * One rank's part in one call: all that its schedule may depend on, the topology aside.
 *
 * @param chunks how many chunks a window of a vector has; in a collective with blocks, the total over all blocks
 * @param inPlace whether this rank's input and output share memory. Ranks may differ in this, so it must not change
 *     what is sent or received.
 */
public record Role(Collective collective, int ranks, int rank, int root, int chunks, Order order, boolean inPlace) {
    public int inputChunks() {
        return collective.hasBlocks() && !collective.scatters() ? chunks / ranks : chunks;
    }

    public int outputChunks() {
        return collective.hasBlocks() && !collective.gathers() ? chunks / ranks : chunks;
    }

    /**
     * Numbers the memory of one of a slice's chunks. An input chunk and an output chunk get the same number if they
     * share memory.
     */
    public int location(Slice slice, int chunk) {
        int index = slice.index() + chunk;
        if (slice.area() == Area.SCRATCH) {
            return 2 * chunks + index;
        }
        boolean input = slice.area() == Area.INPUT;
        if (!inPlace) {
            return input ? index : chunks + index;
        }
        int own = input ? inputChunks() : outputChunks();
        return own < chunks ? rank * own + index : index;
    }
}
