package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.ByteBuffer;
import java.util.List;
import mpi.Datatype;
import mpi.File;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;
import mpi.Win;

/** A program for two ranks on jccl's {@code mpi} package, of what it refuses, and in which words. */
public final class Refusals {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    private Refusals() {}

    private interface Mistake {
        void make(Intracomm comm) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        WORLD.setErrhandler(MPI.ERRORS_RETURN);
        int rank = WORLD.getRank();
        counts(rank);
        types(rank);
        userOps();
        bufferedSends(rank);
        unsupported();
        intercommunicators();

        WORLD.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 1 - rank, 9).free();
        WORLD.barrier();
        WORLD.send(new int[2], 2, MPI.INT, 1 - rank, 9);
        assertThat(catchThrowableOfType(MPIException.class, MPI::Finalize)).hasMessageContaining("MPI_ERR_TRUNCATE");
        assertThat(MPI.isFinalized()).isTrue();
        System.out.println("passed");
    }

    private static void counts(int rank) throws MPIException {
        int[] send = new int[8];
        int[] recv = new int[8];
        int[] ones = {1, 1};
        int[] twos = {2, 2};
        int[] apart = {0, 2};
        // Each rank is the root, so that none waits for the other.
        refused(MPI.ERR_COUNT, "recvcount", comm -> comm.gather(send, 1, MPI.INT, recv, 2, MPI.INT, rank));
        refused(MPI.ERR_COUNT, "recvcount", comm -> comm.scatter(send, 1, MPI.INT, recv, 2, MPI.INT, rank));
        refused(MPI.ERR_TRUNCATE, "recvcount", comm -> comm.allGather(send, 2, MPI.INT, recv, 1, MPI.INT));
        refused(MPI.ERR_COUNT, "recvcount", comm -> comm.allToAll(send, 1, MPI.INT, recv, 2, MPI.INT));
        refused(MPI.ERR_COUNT, "recvcount", comm -> comm.gatherv(send, 1, MPI.INT, recv, twos, apart, MPI.INT, rank));
        refused(MPI.ERR_COUNT, "recvcount", comm -> comm.scatterv(send, ones, apart, MPI.INT, recv, 2, MPI.INT, rank));
        refused(MPI.ERR_COUNT, "recvcount", comm -> comm.allGatherv(send, 1, MPI.INT, recv, twos, apart, MPI.INT));
        refused(
                MPI.ERR_COUNT,
                "recvcount",
                comm -> comm.allToAllv(send, ones, apart, MPI.INT, recv, twos, apart, MPI.INT));
        refused(
                MPI.ERR_ARG,
                "overlap",
                comm -> comm.gatherv(send, 2, MPI.INT, recv, twos, new int[] {0, 1}, MPI.INT, rank));
        Datatype gapped = Datatype.createVector(2, 1, 2, MPI.INT);
        gapped.commit();
        refused(MPI.ERR_ARG, "twice", comm -> comm.allGatherv(send, 2, MPI.INT, recv, ones, new int[2], gapped));
        refused(MPI.ERR_NOT_SAME, "2 INT32", comm -> {
            comm.bcast(recv, rank + 1, MPI.INT, 0);
            comm.barrier();
        });
        refused(MPI.ERR_NOT_SAME, "rank", comm -> {
            comm.gatherv(send, 1, MPI.INT, recv, new int[] {1, 2}, apart, MPI.INT, 0);
            comm.barrier();
        });
        refused(MPI.ERR_TAG, "tag", comm -> comm.createGroup(comm.getGroup(), -1));
    }

    private static void types(int rank) throws MPIException {
        ByteBuffer send = MPI.newByteBuffer(8);
        ByteBuffer recv = MPI.newByteBuffer(8);
        int[] ones = {1, 1};
        int[] displs = {0, 1};
        Datatype own = rank == 0 ? MPI.INT : MPI.FLOAT;
        refused(MPI.ERR_NOT_SAME, "recvtype", comm -> comm.allGather(send, 1, MPI.INT, recv, 1, MPI.FLOAT));
        refused(MPI.ERR_NOT_SAME, "recvtype", comm -> comm.allToAllv(send, ones, displs, own, recv, ones, displs, own));
        refused(
                MPI.ERR_NOT_SAME,
                "recvtype",
                comm -> comm.iAllToAllw(
                                send,
                                ones,
                                new int[] {0, 4},
                                new Datatype[] {own, own},
                                recv,
                                ones,
                                new int[] {0, 4},
                                new Datatype[] {own, own})
                        .waitFor());
        refused(MPI.ERR_TYPE, "FLOAT32", comm -> comm.sendRecv(send, 1, own, 1 - rank, 0, recv, 1, own, 1 - rank, 0));
        refused(MPI.ERR_ARG, "shares memory", comm -> {
            ByteBuffer one = MPI.newByteBuffer(4);
            comm.iRecv(one, 1, MPI.INT, 1 - rank, 1);
            comm.iRecv(one, 1, MPI.INT, 1 - rank, 2);
        });
        // Only a block's receiver can tell, and each rank is that in one of these.
        refused(
                MPI.ERR_NOT_SAME,
                "recvtype",
                comm -> Request.waitAll(new Request[] {
                    comm.iGatherv(send, 1, own, recv, ones, displs, own, 0),
                    comm.iScatterv(send, ones, displs, own, MPI.newByteBuffer(4), 1, own, 0)
                }));
    }

    private static void userOps() throws MPIException {
        Op failing = new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        throw new IllegalStateException("out of order");
                    }
                },
                true);
        ByteBuffer data = MPI.newByteBuffer(17 << 20);
        refused(MPI.ERR_OTHER, "out of order", comm -> comm.reduce(data, data.capacity(), MPI.BYTE, failing, 0));
        refused(
                MPI.ERR_OTHER,
                "out of order",
                comm -> comm.iAllReduce(data, data.capacity(), MPI.BYTE, failing)
                        .waitFor());
    }

    /** Nothing is received until a send has been refused. What was accepted then arrives. */
    private static void bufferedSends(int rank) throws MPIException {
        byte[] data = new byte[1 << 20];
        MPI.attachBuffer(new byte[data.length + MPI.BSEND_OVERHEAD]);
        int[] sent = {0};
        MPIException full = catchThrowableOfType(MPIException.class, () -> {
            for (; sent[0] < 100; sent[0]++) {
                data[0] = (byte) sent[0];
                WORLD.bSend(data, data.length, MPI.BYTE, 1 - rank, 0);
            }
        });
        assertThat(full).hasMessageContainingAll("MPI_ERR_BUFFER", "attach a larger one");
        WORLD.sendRecvReplace(sent, 1, MPI.INT, 1 - rank, 1, 1 - rank, 1);
        for (int i = 0; i < sent[0]; i++) {
            WORLD.recv(data, data.length, MPI.BYTE, 1 - rank, 0);
            assertThat(data[0]).isEqualTo((byte) i);
        }
        assertThat(sent[0]).isPositive();
    }

    private static void unsupported() throws MPIException {
        List<Mistake> calls = List.of(
                comm -> new Win(null, 0, 1, null, comm),
                comm -> new Win(0, 1, null, comm, null, Win.FLAVOR_SHARED),
                comm -> new Win(null, comm),
                _ -> Win.createKeyval(),
                _ -> Win.freeKeyval(0),
                comm -> new File(comm, "data", MPI.MODE_RDONLY),
                comm -> new File(comm, "data", MPI.MODE_RDONLY, null),
                _ -> File.delete("data"),
                _ -> File.delete("data", null),
                _ -> Intracomm.openPort(),
                _ -> Intracomm.openPort(null),
                _ -> Intracomm.closePort("port"),
                comm -> comm.accept("port", 0),
                comm -> comm.accept("port", null, 0),
                comm -> comm.connect("port", 0),
                comm -> comm.connect("port", null, 0),
                _ -> Intracomm.publishName("name", "port"),
                _ -> Intracomm.publishName("name", null, "port"),
                _ -> Intracomm.unpublishName("name", "port"),
                _ -> Intracomm.unpublishName("name", null, "port"),
                _ -> Intracomm.lookupName("name"),
                _ -> Intracomm.lookupName("name", null),
                comm -> comm.spawn("java", null, 1, null, 0, null),
                comm -> comm.spawnMultiple(null, null, null, null, 0, null));
        for (Mistake call : calls) {
            refused(MPI.ERR_UNSUPPORTED_OPERATION, "use the real mpi.jar", call);
        }
        refused(MPI.ERR_COMM, "null", _ -> Intercomm.getParent().dup());
    }

    private static void intercommunicators() throws MPIException {
        refused(MPI.ERR_COMM, "share a rank", comm -> comm.createIntercomm(comm, 0, 0, 0));
        Intercomm other = WORLD.createIntercomm(MPI.COMM_SELF, 0, 1 - WORLD.getRank(), 0);
        other.setErrhandler(MPI.ERRORS_RETURN);
        refused(MPI.ERR_RANK, "from 0 to 0", _ -> other.send(new int[1], 1, MPI.INT, 1, 0));
        refused(MPI.ERR_COMM, "merge it", _ -> other.bcast(new int[1], 1, MPI.INT, 0));
        refused(MPI.ERR_COMM, "merge it", _ -> other.allGather(new int[2], 1, MPI.INT));
        refused(MPI.ERR_COMM, "merge it", _ -> other.allReduce(new int[1], 1, MPI.INT, MPI.SUM));
    }

    /** Makes it on a communicator of its own, since some break theirs. */
    private static void refused(int errorClass, String words, Mistake mistake) throws MPIException {
        Intracomm comm = WORLD.dup();
        MPIException thrown = catchThrowableOfType(MPIException.class, () -> mistake.make(comm));

        assertThat(thrown).hasMessageContaining(words).message().doesNotContain("span", "Span", "Blocks");
        assertThat(thrown.getErrorClass()).as(thrown.getMessage()).isEqualTo(errorClass);
        comm.free();
    }
}
