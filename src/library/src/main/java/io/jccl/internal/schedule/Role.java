package io.jccl.internal.schedule;

/**
 * One rank's part in one call: all that its schedule may depend on, the topology aside.
 *
 * @param chunks how many chunks a window of a vector has; where there are blocks, how many they have in all
 * @param inPlace whether this rank's input and output share memory. Ranks may differ, so it changes no transfer.
 */
public record Role(Collective collective, int ranks, int rank, int root, int chunks, Order order, boolean inPlace) {
    public int inputChunks() {
        return collective.hasBlocks() && !collective.scatters() ? chunks / ranks : chunks;
    }

    public int outputChunks() {
        return collective.hasBlocks() && !collective.gathers() ? chunks / ranks : chunks;
    }

    /** A number for the memory of one of a slice's chunks, the same for an input and an output that share it. */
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
