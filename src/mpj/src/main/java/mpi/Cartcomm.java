package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.mpicore.Cartesian;
import io.jccl.mpicore.CommBacking;

/** A communicator whose ranks lie in a grid, in row-major order. */
public class Cartcomm extends Intracomm {
    Cartcomm(CommBacking backing) {
        super(backing);
    }

    public CartParms Get() throws MPIException {
        return get(own ->
                new CartParms(grid(own).dims(), grid(own).periods(), grid(own).coordinates(own.rank)));
    }

    public int Rank(int[] coords) throws MPIException {
        return get(own -> grid(own).rankAt(coords));
    }

    public int[] Coords(int rank) throws MPIException {
        return get(own -> grid(own).coordinates(own.checkedRank(rank)));
    }

    public ShiftParms Shift(int direction, int disp) throws MPIException {
        return get(own -> new ShiftParms(
                Numbers.peerOfJccl(grid(own).neighbour(own.rank, direction, -disp)),
                Numbers.peerOfJccl(grid(own).neighbour(own.rank, direction, disp))));
    }

    /** Collective. {@return the grid of the ranks that differ from this one only in the dimensions that remain} */
    public Cartcomm Sub(boolean[] remain_dims) throws MPIException {
        return requireNonNull(make(Cartcomm::new, own -> grid(own).split(own, remain_dims)));
    }

    /** {@return the rank that the caller would have in such a grid, or {@link MPI#UNDEFINED}} */
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return get(own -> own.placeIn(Cartesian.of(dims, periods)));
    }

    /** Replaces each 0 in {@code dims}, as evenly as possible and larger first. */
    public static void Dims_create(int nnodes, int[] dims) throws MPIException {
        Errors.CALLS.local(() -> {
            Cartesian.chooseDims(nnodes, dims);
            return dims;
        });
    }

    private static Cartesian grid(CommBacking own) {
        return own.topology(Cartesian.class);
    }
}
