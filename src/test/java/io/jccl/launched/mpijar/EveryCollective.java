package io.jccl.launched.mpijar;

import static io.jccl.launched.mpijar.Tour.WORLD;
import static io.jccl.launched.mpijar.Tour.committed;
import static io.jccl.launched.mpijar.Tour.content;
import static io.jccl.launched.mpijar.Tour.direct;
import static io.jccl.launched.mpijar.Tour.note;
import static io.jccl.launched.mpijar.Tour.rank;
import static mpi.MPI.INT;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

/** The part of {@link Tour} that makes each collective in each of its forms. */
final class EveryCollective {
    private static final int INTS = 40;
    private static final int[] COUNTS = {2, 0, 3};
    private static final int[] DISPLS = {4, 9, 0};

    /** Which round it is, for the notes. */
    private static String subject = "";

    /** mpi.jar crashes on a user's op in a non-blocking call. */
    private static boolean blockingOnly;

    private EveryCollective() {}

    private interface Blocking {
        void call(IntBuffer send, IntBuffer recv) throws MPIException;
    }

    private interface Starting {
        Request call(IntBuffer send, IntBuffer recv) throws MPIException;
    }

    static void run() throws MPIException {
        WORLD.iBarrier().waitFor();
        for (Datatype type : List.of(INT, committed(Datatype.createVector(2, 1, 2, INT)))) {
            subject = "extent " + type.getExtent();
            evenBlocks(type);
            unevenBlocks(type);
        }
        subject = "sum";
        reductions(() -> MPI.SUM);
        subject = "a user's op";
        blockingOnly = true;
        reductions(EveryCollective::keepingLowerRanks);
        blockingOnly = false;
        Op op = keepingLowerRanks();
        Comm.reduceLocal(direct(1), direct(1), 1, INT, op);
        op.free();
        note("freed op", op.isNull(), op.isCommutative(), MPI.SUM.isCommutative());
        for (Intracomm comm : List.of(
                WORLD.createCart(new int[] {3}, new boolean[] {false}, false),
                WORLD.createGraph(new int[] {2, 3, 4}, new int[] {2, 1, 0, 0}, false))) {
            subject = "topology " + comm.getTopology();
            neighbours(comm);
            comm.free();
        }
    }

    private static void evenBlocks(Datatype type) throws MPIException {
        both("bcast", (s, r) -> WORLD.bcast(r, 2, type, 1), (s, r) -> WORLD.iBcast(r, 2, type, 1));
        both(
                "gather",
                (s, r) -> WORLD.gather(s, 2, type, r, 2, type, 1),
                (s, r) -> WORLD.iGather(s, 2, type, r, 2, type, 1));
        both("gather in place", (s, r) -> WORLD.gather(r, 2, type, 1), (s, r) -> WORLD.iGather(r, 2, type, 1));
        both(
                "scatter",
                (s, r) -> WORLD.scatter(s, 2, type, r, 2, type, 2),
                (s, r) -> WORLD.iScatter(s, 2, type, r, 2, type, 2));
        both("scatter in place", (s, r) -> WORLD.scatter(r, 2, type, 2), (s, r) -> WORLD.iScatter(r, 2, type, 2));
        both(
                "allGather",
                (s, r) -> WORLD.allGather(s, 2, type, r, 2, type),
                (s, r) -> WORLD.iAllGather(s, 2, type, r, 2, type));
        both("allGather in place", (s, r) -> WORLD.allGather(r, 2, type), (s, r) -> WORLD.iAllGather(r, 2, type));
        both(
                "allToAll",
                (s, r) -> WORLD.allToAll(s, 2, type, r, 2, type),
                (s, r) -> WORLD.iAllToAll(s, 2, type, r, 2, type));
    }

    private static void unevenBlocks(Datatype type) throws MPIException {
        int own = COUNTS[rank];
        int[] owns = {own, own, own};
        int[] apart = {8, 0, 4};
        Datatype[] types = {type, type, type};
        // mpi.jar's iAllToAllw crashes on a derived datatype.
        Datatype[] ints = {INT, INT, INT};
        both(
                "gatherv",
                (s, r) -> WORLD.gatherv(s, own, type, r, COUNTS, DISPLS, type, 0),
                (s, r) -> WORLD.iGatherv(s, own, type, r, COUNTS, DISPLS, type, 0));
        both(
                "scatterv",
                (s, r) -> WORLD.scatterv(s, COUNTS, DISPLS, type, r, own, type, 2),
                (s, r) -> WORLD.iScatterv(s, COUNTS, DISPLS, type, r, own, type, 2));
        both(
                "allGatherv",
                (s, r) -> WORLD.allGatherv(s, own, type, r, COUNTS, DISPLS, type),
                (s, r) -> WORLD.iAllGatherv(s, own, type, r, COUNTS, DISPLS, type));
        both(
                "allGatherv in place",
                (s, r) -> WORLD.allGatherv(r, COUNTS, DISPLS, type),
                (s, r) -> WORLD.iAllGatherv(r, COUNTS, DISPLS, type));
        both(
                "allToAllv",
                (s, r) -> WORLD.allToAllv(s, COUNTS, DISPLS, type, r, owns, apart, type),
                (s, r) -> WORLD.iAllToAllv(s, COUNTS, DISPLS, type, r, owns, apart, type));
        both(
                "allToAllw",
                (s, r) ->
                        WORLD.allToAllw(s, COUNTS, new int[] {8, 0, 40}, types, r, owns, new int[] {96, 0, 48}, types),
                (s, r) ->
                        WORLD.iAllToAllw(s, COUNTS, new int[] {8, 0, 40}, ints, r, owns, new int[] {96, 0, 48}, ints));
        if (rank == 0) {
            both(
                    "gatherv in place",
                    (s, r) -> WORLD.gatherv(r, COUNTS, DISPLS, type, 0),
                    (s, r) -> WORLD.iGatherv(r, COUNTS, DISPLS, type, 0));
            both(
                    "scatterv in place",
                    (s, r) -> WORLD.scatterv(r, COUNTS, DISPLS, type, 0),
                    (s, r) -> WORLD.iScatterv(r, COUNTS, DISPLS, type, 0));
        } else {
            both(
                    "gatherv in place",
                    (s, r) -> WORLD.gatherv(r, own, type, 0),
                    (s, r) -> WORLD.iGatherv(r, own, type, 0));
            both(
                    "scatterv in place",
                    (s, r) -> WORLD.scatterv(r, own, type, 0),
                    (s, r) -> WORLD.iScatterv(r, own, type, 0));
        }
    }

    /** MPI leaves rank 0's result of an exScan undefined, and what follows the result of a reduce-scatter in place. */
    private static void reductions(Supplier<Op> op) throws MPIException {
        both(
                "reduce",
                (s, r) -> WORLD.reduce(s, r, 3, INT, op.get(), 1),
                (s, r) -> WORLD.iReduce(s, r, 3, INT, op.get(), 1));
        both(
                "reduce in place",
                (s, r) -> WORLD.reduce(r, 3, INT, op.get(), 1),
                (s, r) -> WORLD.iReduce(r, 3, INT, op.get(), 1));
        both(
                "allReduce",
                (s, r) -> WORLD.allReduce(s, r, 3, INT, op.get()),
                (s, r) -> WORLD.iAllReduce(s, r, 3, INT, op.get()));
        both(
                "allReduce in place",
                (s, r) -> WORLD.allReduce(r, 3, INT, op.get()),
                (s, r) -> WORLD.iAllReduce(r, 3, INT, op.get()));
        both("scan", (s, r) -> WORLD.scan(s, r, 3, INT, op.get()), (s, r) -> WORLD.iScan(s, r, 3, INT, op.get()));
        both("scan in place", (s, r) -> WORLD.scan(r, 3, INT, op.get()), (s, r) -> WORLD.iScan(r, 3, INT, op.get()));
        both(
                "exScan",
                rank == 0 ? 0 : INTS,
                (s, r) -> WORLD.exScan(s, r, 3, INT, op.get()),
                (s, r) -> WORLD.iExScan(s, r, 3, INT, op.get()));
        both(
                "exScan in place",
                rank == 0 ? 0 : INTS,
                (s, r) -> WORLD.exScan(r, 3, INT, op.get()),
                (s, r) -> WORLD.iExScan(r, 3, INT, op.get()));
        both(
                "reduceScatter",
                (s, r) -> WORLD.reduceScatter(s, r, COUNTS, INT, op.get()),
                (s, r) -> WORLD.iReduceScatter(s, r, COUNTS, INT, op.get()));
        both(
                "reduceScatter in place",
                COUNTS[rank],
                (s, r) -> WORLD.reduceScatter(r, COUNTS, INT, op.get()),
                (s, r) -> WORLD.iReduceScatter(r, COUNTS, INT, op.get()));
        both(
                "reduceScatterBlock",
                (s, r) -> WORLD.reduceScatterBlock(s, r, 2, INT, op.get()),
                (s, r) -> WORLD.iReduceScatterBlock(s, r, 2, INT, op.get()));
        both(
                "reduceScatterBlock in place",
                2,
                (s, r) -> WORLD.reduceScatterBlock(r, 2, INT, op.get()),
                (s, r) -> WORLD.iReduceScatterBlock(r, 2, INT, op.get()));
    }

    /** mpi.jar keeps a stale reference to an op after its first call, so each call gets a new one. */
    private static Op keepingLowerRanks() {
        return new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        inOut.put(0, in, 0, count * Integer.BYTES);
                    }
                },
                false);
    }

    private static void neighbours(Intracomm comm) throws MPIException {
        int[] twos = {2, 2};
        int[] displs = {5, 1};
        both(
                "neighborAllGather",
                (s, r) -> comm.neighborAllGather(s, 2, INT, r, 2, INT),
                (s, r) -> comm.iNeighborAllGather(s, 2, INT, r, 2, INT));
        both(
                "neighborAllToAll",
                (s, r) -> comm.neighborAllToAll(s, 2, INT, r, 2, INT),
                (s, r) -> comm.iNeighborAllToAll(s, 2, INT, r, 2, INT));
        both(
                "neighborAllGatherv",
                (s, r) -> comm.neighborAllGatherv(s, 2, INT, r, twos, displs, INT),
                (s, r) -> comm.iNeighborAllGatherv(s, 2, INT, r, twos, displs, INT));
        both(
                "neighborAllToAllv",
                (s, r) -> comm.neighborAllToAllv(s, twos, displs, INT, r, twos, displs, INT),
                (s, r) -> comm.iNeighborAllToAllv(s, twos, displs, INT, r, twos, displs, INT));
    }

    private static void both(String name, Blocking blocking, Starting starting) throws MPIException {
        both(name, INTS, blocking, starting);
    }

    /** Notes so many ints of what each form has received into. */
    private static void both(String name, int defined, Blocking blocking, Starting starting) throws MPIException {
        IntBuffer[] received = {direct(INTS), direct(INTS)};
        IntBuffer send = MPI.slice(direct(2 * INTS), INTS);
        blocking.call(send, received[0]);
        if (!blockingOnly) {
            starting.call(send, received[1]).waitFor();
        }
        note(
                name + ", " + subject,
                Arrays.copyOf(content(received[0]), defined),
                Arrays.copyOf(content(received[1]), defined));
    }
}
