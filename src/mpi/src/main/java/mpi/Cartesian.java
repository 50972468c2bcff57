package mpi;

import io.jccl.api.Grid;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A grid. Each dimension has two neighbours, the lower first. */
final class Cartesian implements ProcessTopology {
    final Grid grid;
    final boolean[] periods;

    private Cartesian(Grid grid, boolean[] periods) {
        this.grid = grid;
        this.periods = periods;
    }

    static Cartesian of(int[] dims, boolean[] periods) {
        Fault.unless(
                dims != null && periods != null && periods.length >= dims.length,
                MPI.ERR_ARG,
                "each dimension needs a length and a period");
        Fault.unless(
                IntStream.of(dims).allMatch(dim -> dim > 0),
                MPI.ERR_DIMS,
                "a dimension has no ranks; CartComm.createDims chooses those that are 0");
        boolean[] own = Arrays.copyOf(periods, dims.length);
        return new Cartesian(Grid.of(IntStream.of(dims).reduce(1, Math::multiplyExact), dims, own), own);
    }

    /** Returns the handle of the communicator of those that differ from this rank only in the dimensions that remain. */
    long split(CommBacking comm, boolean[] remain) {
        Fault.unless(
                remain != null && remain.length >= periods.length, MPI.ERR_ARG, "each dimension must remain or not");
        int[] kept =
                IntStream.range(0, periods.length).filter(axis -> remain[axis]).toArray();
        int[] corner = grid.coordinates(comm.rank);
        boolean[] keptPeriods = new boolean[kept.length];
        for (int i = 0; i < kept.length; i++) {
            corner[kept[i]] = 0;
            keptPeriods[i] = periods[kept[i]];
        }
        return comm.split(
                grid.rank(corner),
                0,
                of(IntStream.of(kept).map(axis -> grid.dims()[axis]).toArray(), keptPeriods));
    }

    @Override
    public int kind() {
        return MPI.CART;
    }

    @Override
    public int ranks() {
        return grid.ranks();
    }

    @Override
    public int[] sources(int rank) {
        int[] neighbours = new int[2 * periods.length];
        Arrays.setAll(neighbours, block -> grid.neighbour(rank, block / 2, block % 2 == 0 ? -1 : 1));
        return neighbours;
    }

    @Override
    public int[] destinations(int rank) {
        return sources(rank);
    }

    /**
     * A block sent to the lower neighbour arrives there as the block from its upper neighbour, so the tags of a pair
     * are swapped.
     */
    @Override
    public int tagOfBlock(int block, boolean sent) {
        return sent ? block : block ^ 1;
    }
}
