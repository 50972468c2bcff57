package mpi;

import io.jccl.mpicore.Cartesian;
import io.jccl.mpicore.CommBacking;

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
                        grid(own).dims(), grid(own).periods(), grid(own).coordinates(own.rank)));
    }

    public int getRank(int[] coords) throws MPIException {
        return Errors.get(this, own -> grid(own).rankAt(coords));
    }

    public int[] getCoords(int rank) throws MPIException {
        return Errors.get(this, own -> grid(own).coordinates(own.checkedRank(rank)));
    }

    public ShiftParms shift(int direction, int disp) throws MPIException {
        return Errors.get(
                this,
                own -> new ShiftParms(
                        grid(own).neighbour(own.rank, direction, -disp),
                        grid(own).neighbour(own.rank, direction, disp)));
    }

    public CartComm sub(boolean[] remainDims) throws MPIException {
        return new CartComm(made(own -> grid(own).split(own, remainDims)));
    }

    public int map(int[] dims, boolean[] periods) throws MPIException {
        return Errors.get(this, own -> Group.orUndefined(own.placeIn(Cartesian.of(dims, periods))));
    }

    /** Replaces each 0 in {@code dims}, as evenly as possible and larger first. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Errors.run(() -> Cartesian.chooseDims(nnodes, dims));
    }

    private static Cartesian grid(CommBacking own) {
        return own.topology(Cartesian.class);
    }
}
