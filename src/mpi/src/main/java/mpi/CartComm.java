package mpi;

import io.jccl.api.Grid;
import java.util.Arrays;

/** A communicator whose ranks lie in a grid, in row-major order. */
public final class CartComm extends Intracomm {
    protected CartComm(long handle) throws MPIException {
        super(handle);
    }

    protected CartComm(long[] handleAndRequest) {
        super(handleAndRequest);
    }

    @Override
    public CartComm clone() {
        return Errors.unchecked(this::dup);
    }

    @Override
    public CartComm dup() throws MPIException {
        return new CartComm(dup(handle));
    }

    @Override
    public CartComm iDup() throws MPIException {
        return new CartComm(iDup(handle));
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return withInfo(dup(), info);
    }

    public CartParms getTopo() throws MPIException {
        return Errors.get(
                this,
                own -> new CartParms(
                        grid(own).dims(),
                        own.topology(Cartesian.class).periods,
                        grid(own).coordinates(own.rank)));
    }

    public int getRank(int[] coords) throws MPIException {
        return Errors.get(this, own -> {
            int rank = grid(own)
                    .rank(Arrays.copyOf(
                            coords, Math.min(coords.length, grid(own).dims().length)));
            Fault.unless(
                    rank >= 0, MPI.ERR_ARG, "the coordinates lie past the edge of a dimension that is not periodic");
            return rank;
        });
    }

    public int[] getCoords(int rank) throws MPIException {
        return Errors.get(this, own -> grid(own).coordinates(own.checkedRank(rank)));
    }

    public ShiftParms shift(int direction, int disp) throws MPIException {
        return Errors.get(this, own -> {
            Fault.unless(
                    direction >= 0 && direction < grid(own).dims().length,
                    MPI.ERR_DIMS,
                    "the direction is not one of the grid's dimensions");
            return new ShiftParms(
                    grid(own).neighbour(own.rank, direction, -disp), grid(own).neighbour(own.rank, direction, disp));
        });
    }

    public CartComm sub(boolean[] remainDims) throws MPIException {
        return new CartComm(
                Errors.<Long>get(this, own -> own.topology(Cartesian.class).split(own, remainDims)));
    }

    public int map(int[] dims, boolean[] periods) throws MPIException {
        return Errors.get(this, own -> own.placeIn(Cartesian.of(dims, periods)));
    }

    /** Replaces each 0 in {@code dims}, as evenly as possible and larger first. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Errors.run(() -> {
            try {
                System.arraycopy(Grid.of(nnodes, dims, new boolean[dims.length]).dims(), 0, dims, 0, dims.length);
            } catch (IllegalArgumentException impossible) {
                throw new Fault(MPI.ERR_DIMS, String.valueOf(impossible.getMessage()));
            }
        });
    }

    private static Grid grid(CommBacking own) {
        return own.topology(Cartesian.class).grid;
    }
}
