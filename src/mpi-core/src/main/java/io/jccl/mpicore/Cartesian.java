package io.jccl.mpicore;

import io.jccl.api.Grid;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A grid. Each dimension has two neighbours, the lower first. */
public final class Cartesian implements ProcessTopology {
    private final Grid grid;
    private final boolean[] periods;

    private Cartesian(Grid grid, boolean[] periods) {
        this.grid = grid;
        this.periods = periods;
    }

    public static Cartesian of(int[] dims, boolean[] periods) {
        Fault.unless(
                dims != null && periods != null && periods.length >= dims.length,
                ErrorClass.ARG,
                "each dimension needs a length and a period");
        Fault.unless(
                IntStream.of(dims).allMatch(dim -> dim > 0),
                ErrorClass.DIMS,
                "a dimension has no ranks; give each at least one");
        boolean[] own = Arrays.copyOf(periods, dims.length);
        return new Cartesian(Grid.of(IntStream.of(dims).reduce(1, Math::multiplyExact), dims, own), own);
    }

    /** Replaces each 0 in {@code dims}, as evenly as possible and larger first. */
    public static void chooseDims(int ranks, int[] dims) {
        Fault.atLeast(dims, 0, "dims");
        try {
            System.arraycopy(Grid.of(ranks, dims, new boolean[dims.length]).dims(), 0, dims, 0, dims.length);
        } catch (IllegalArgumentException impossible) {
            throw new Fault(ErrorClass.DIMS, String.valueOf(impossible.getMessage()));
        }
    }

    public int[] dims() {
        return grid.dims();
    }

    public boolean[] periods() {
        return periods.clone();
    }

    public int[] coordinates(int rank) {
        return grid.coordinates(rank);
    }

    public int rankAt(int[] coords) {
        int rank = grid.rank(Arrays.copyOf(Fault.atLeast(coords, periods.length, "coords"), periods.length));
        Fault.unless(
                rank >= 0, ErrorClass.ARG, "the coordinates lie past the edge of a dimension that is not periodic");
        return rank;
    }

    /** Returns jccl's {@code NO_RANK} past an edge. */
    public int neighbour(int rank, int direction, int distance) {
        Fault.unless(
                direction >= 0 && direction < periods.length,
                ErrorClass.DIMS,
                "the direction is not one of the grid's dimensions");
        return grid.neighbour(rank, direction, distance);
    }

    /** Returns the communicator of those that differ from this rank only in the dimensions that remain. */
    public @Nullable CommBacking split(CommBacking comm, boolean[] remain) {
        Fault.unless(
                remain != null && remain.length >= periods.length, ErrorClass.ARG, "each dimension must remain or not");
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
