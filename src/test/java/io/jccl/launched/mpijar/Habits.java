package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.UserFunction;

/** A program for three ranks of what the standard or Open MPI lets a program count on, and jccl's own API does not. */
public final class Habits {
    private static final Intracomm WORLD = MPI.COMM_WORLD;
    private static int rank;
    private static int next;
    private static int previous;

    private Habits() {}

    public static void main(String[] arguments) throws Exception {
        MPI.InitThread(arguments, MPI.THREAD_MULTIPLE);
        rank = WORLD.getRank();
        next = (rank + 1) % 3;
        previous = (rank + 2) % 3;
        groupsFromTwoThreads();
        pendingConstructors();
        freeOnlyMarks();
        blocksOfDifferentTypes();
        bothVersionsOfAllToAllw();
        sendsBeforeReceives();
        buffersInUse();
        bufferedSends();
        wholeMessages(20_001);
        wholeMessages(1_400_001);
        IntBuffer last = leaveThingsUndone();
        MPI.Finalize();
        assertThat(last.get(last.capacity() - 1)).isEqualTo(previous + 1);
        System.out.println("passed");
    }

    /** Ranks start the two in opposite orders. */
    private static void groupsFromTwoThreads() throws Exception {
        for (int[] tags : new int[][] {{0, 1}, {0, Integer.MAX_VALUE}}) {
            int first = rank % 2;
            CountDownLatch started = new CountDownLatch(1);
            FutureTask<Integer> other = new FutureTask<>(() -> {
                started.countDown();
                return sumOverGroup(tags[first], first == 0 ? 1 : 100);
            });
            new Thread(other).start();
            started.await();
            assertThat(sumOverGroup(tags[1 - first], first == 0 ? 100 : 1)).isEqualTo(first == 0 ? 300 : 3);
            assertThat(other.get()).isEqualTo(first == 0 ? 3 : 300);
        }
    }

    private static int sumOverGroup(int tag, int value) throws MPIException {
        return sumAndFree(WORLD.createGroup(WORLD.getGroup(), tag), value);
    }

    private static int sumAndFree(Intracomm comm, int value) throws MPIException {
        int[] sum = {value};
        comm.allReduce(sum, 1, MPI.INT, MPI.SUM);
        comm.free();
        return sum[0];
    }

    /** Rank 0 starts two duplicates before it makes a group with rank 1, which starts them after. */
    private static void pendingConstructors() throws MPIException {
        Group pair = WORLD.getGroup().incl(new int[] {1, 0});
        List<Intracomm> early = rank == 0 ? List.of(WORLD.iDup(), WORLD.iDup()) : List.of();
        if (rank < 2) {
            assertThat(sumAndFree(WORLD.createGroup(pair, 0), 1)).isEqualTo(2);
        }
        WORLD.sendRecvReplace(new int[1], 1, MPI.INT, next, 0, previous, 0);
        List<Intracomm> copies = rank == 0 ? early : List.of(WORLD.iDup(), WORLD.iDup());
        assertThat(sumAndFree(WORLD.split(0, 0), 1)).isEqualTo(3);
        for (int i = 1; i >= 0; i--) {
            copies.get(i).getRequest().waitFor();
            assertThat(sumAndFree(copies.get(i), i + 1)).isEqualTo(3 * (i + 1));
        }
    }

    private static void freeOnlyMarks() throws Exception {
        Intracomm copy = WORLD.dup();
        if (rank != 0) {
            copy.free();
        }
        WORLD.dup().free();
        if (rank == 0) {
            IntBuffer got = MPI.newIntBuffer(1);
            Request[] receives = {
                copy.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 1, 1), copy.iRecv(got, 1, MPI.INT, MPI.ANY_SOURCE, 2)
            };
            // Long enough for a peer's goodbye to be noticed, if it had sent one.
            for (int i = 0; i < 100; i++) {
                assertThat(Request.testAny(receives)).isEqualTo(MPI.UNDEFINED);
                Thread.sleep(1);
            }
            copy.send(new int[] {7}, 1, MPI.INT, 0, 2);
            assertThat(Request.waitAny(receives)).isEqualTo(1);
            assertThat(got.get(0)).isEqualTo(7);
            receives[0].cancel();
            assertThat(receives[0].waitStatus().isCancelled()).isTrue();
            copy.free();
        }
    }

    private static void blocksOfDifferentTypes() throws MPIException {
        Datatype none = Datatype.createIndexed(new int[0], new int[0], MPI.DOUBLE);
        none.commit();
        Datatype own = rank == 1 ? none : MPI.DOUBLE;
        int[] counts = {1, 0, 1};
        int[] displs = {0, 1, 1};
        double[] all = new double[2];
        WORLD.gatherv(new double[] {rank + 1}, 1, own, all, counts, displs, MPI.DOUBLE, 0);
        double[] back = {rank == 1 ? 2 : 0};
        WORLD.scatterv(
                all,
                counts,
                displs,
                MPI.DOUBLE,
                rank == 1 ? new int[1] : back,
                counts[rank],
                rank == 1 ? MPI.INT : MPI.DOUBLE,
                0);
        assertThat(back).containsExactly(rank + 1);
        WORLD.allGatherv(back, 1, own, all, counts, displs, MPI.DOUBLE);
        assertThat(all).containsExactly(1, 3);
        WORLD.allGatherv(back, 0, own, all, new int[3], new int[3], own);

        // Rank 0 sends ints to the others, and gets doubles from them.
        int[] partners = rank == 0 ? new int[] {0, 1, 1} : new int[] {1, 0, 0};
        ByteBuffer sent = MPI.newByteBuffer(8);
        ByteBuffer received = MPI.newByteBuffer(24);
        sent = rank == 0 ? sent.putInt(0, 5) : sent.putDouble(0, rank + 0.5);
        WORLD.iAllToAllv(
                        sent,
                        partners,
                        new int[3],
                        rank == 0 ? MPI.INT : MPI.DOUBLE,
                        received,
                        partners,
                        new int[] {0, 1, 2},
                        rank == 0 ? MPI.DOUBLE : MPI.INT)
                .waitFor();
        assertThat(rank == 0 ? received.getDouble(8) + received.getDouble(16) : received.getInt(0))
                .isEqualTo(rank == 0 ? 4.0 : 5.0);
    }

    /** Open MPI 4 declares it on buffers, and 5 on objects. */
    private static void bothVersionsOfAllToAllw() throws ReflectiveOperationException {
        int[] ones = {1, 1, 1};
        int[] displs = {8, 4, 0};
        Datatype[] types = {MPI.INT, MPI.INT, MPI.INT};
        for (Class<?> kind : List.of(Buffer.class, Object.class)) {
            int[] sent = {rank, rank + 10, rank + 20};
            int[] got = new int[3];
            boolean arrays = kind == Object.class;
            Comm.class
                    .getMethod(
                            "allToAllw",
                            kind,
                            int[].class,
                            int[].class,
                            Datatype[].class,
                            kind,
                            int[].class,
                            int[].class,
                            Datatype[].class)
                    .invoke(
                            WORLD,
                            arrays ? sent : IntBuffer.wrap(sent),
                            ones,
                            displs,
                            types,
                            arrays ? got : IntBuffer.wrap(got),
                            ones,
                            displs,
                            types);
            int base = 20 - 10 * rank;
            assertThat(got).containsExactly(base + 2, base + 1, base);
        }
    }

    private static void sendsBeforeReceives() throws MPIException {
        for (int bytes : new int[] {32_000, 32_768, 40_000, 65_000}) {
            ByteBuffer data = MPI.newByteBuffer(bytes);
            Prequest persistent = WORLD.sendInit(data, bytes, MPI.BYTE, next, 0);
            WORLD.send(data.put(bytes - 1, (byte) 0), bytes, MPI.BYTE, next, 0);
            WORLD.iSend(data.put(bytes - 1, (byte) 1), bytes, MPI.BYTE, next, 0).waitFor();
            data.put(bytes - 1, (byte) 2);
            persistent.start();
            persistent.waitFor();
            persistent.free();
            WORLD.sendRecv(
                    data.put(bytes - 1, (byte) 3), bytes, MPI.BYTE, next, 0, new int[1], 1, MPI.INT, MPI.PROC_NULL, 0);
            for (byte i = 0; i < 4; i++) {
                WORLD.recv(data, bytes, MPI.BYTE, previous, 0);
                assertThat(data.get(bytes - 1)).isEqualTo(i);
            }
        }
    }

    private static void buffersInUse() throws MPIException {
        // The reply cannot come before the question has been read, so one buffer serves both.
        IntBuffer shared = MPI.newIntBuffer(1).put(0, 4);
        if (rank == 0) {
            Request reply = WORLD.iRecv(shared, 1, MPI.INT, 1, 0);
            WORLD.send(shared, 1, MPI.INT, 1, 0);
            reply.waitFor();
            assertThat(shared.get(0)).isEqualTo(5);
        } else if (rank == 1) {
            WORLD.recv(shared, 1, MPI.INT, 0, 0);
            WORLD.send(shared.put(0, shared.get(0) + 1), 1, MPI.INT, 0, 0);
        }

        // The requests are dropped. Together, their buffers would not fit in the heap.
        for (int i = 0; i < 40; i++) {
            WORLD.iSend(ByteBuffer.allocate(8 << 20).put(0, (byte) i), 100_000, MPI.BYTE, next, 0);
            byte[] got = new byte[100_000];
            WORLD.recv(got, got.length, MPI.BYTE, previous, 0);
            assertThat(got[0]).isEqualTo((byte) i);
        }
    }

    /** Each message fills the attached buffer, and is longer than any reserve of jccl's under the test's heap. */
    private static void bufferedSends() throws MPIException {
        ByteBuffer data = MPI.newByteBuffer(34 << 20);
        MPI.attachBuffer(new byte[data.capacity() + 4096]);
        for (int i = 0; i < 3; i++) {
            WORLD.bSend(data.putInt(0, rank + i), data.capacity(), MPI.BYTE, next, 0);
            WORLD.recv(data, data.capacity(), MPI.BYTE, previous, 0);
            assertThat(data.getInt(0)).isEqualTo(previous + i);
            MPI.attachBuffer(MPI.detachBuffer());
        }
        MPI.detachBuffer();
    }

    /** Each struct is a number, ten to the power of its digits, and its index. The op puts two numbers side by side. */
    private static void wholeMessages(int structs) throws MPIException {
        int bytes = 12 * structs;
        Op sideBySide = new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        assertThat(count % bytes).isZero();
                        in.order(ByteOrder.nativeOrder());
                        inOut.order(ByteOrder.nativeOrder());
                        for (int at = 0; at < count; at += 12) {
                            inOut.putInt(at, in.getInt(at) * inOut.getInt(at + 4) + inOut.getInt(at));
                            inOut.putInt(at + 4, in.getInt(at + 4) * inOut.getInt(at + 4));
                        }
                    }
                },
                false);
        ByteBuffer sent = MPI.newByteBuffer(3 * bytes);
        IntStream.range(0, 3 * structs)
                .forEach(i -> sent.putInt(rank + 1).putInt(10).putInt(i % structs));
        ByteBuffer result = MPI.newByteBuffer(bytes);
        WORLD.allReduce(sent, result, bytes, MPI.BYTE, sideBySide);
        assertStructs(result, 123);
        WORLD.iScan(sent, result, bytes, MPI.BYTE, sideBySide).waitFor();
        assertStructs(result, new int[] {1, 12, 123}[rank]);
        WORLD.exScan(sent, result, bytes, MPI.BYTE, sideBySide);
        if (rank > 0) {
            assertStructs(result, rank == 1 ? 1 : 12);
        }
        WORLD.iReduce(sent, result, bytes, MPI.BYTE, sideBySide, 1).waitFor();
        if (rank == 1) {
            assertStructs(result, 123);
        }
        WORLD.reduceScatter(sent, result, new int[] {bytes, 0, bytes}, MPI.BYTE, sideBySide);
        assertStructs(result, 123);
        WORLD.iReduceScatterBlock(sent, bytes, MPI.BYTE, sideBySide).waitFor();
        assertStructs(sent.slice(0, bytes).order(ByteOrder.nativeOrder()), 123);
    }

    private static void assertStructs(ByteBuffer result, int number) {
        assertThat(IntStream.range(0, result.capacity() / 12)
                        .filter(i -> result.getInt(12 * i) != number || result.getInt(12 * i + 8) != i)
                        .count())
                .as("wrong structs")
                .isZero();
    }

    /** Returns the buffer of a freed receive, which only {@code Finalize} is sure to finish. */
    private static IntBuffer leaveThingsUndone() throws MPIException {
        Intracomm freedByOne = WORLD.dup();
        Intracomm untidy = WORLD.dup();
        untidy.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, previous, 1);
        untidy.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, previous, 2).free();
        untidy.recvInit(MPI.newIntBuffer(1), 1, MPI.INT, previous, 3);
        int[] values = new int[50_000];
        untidy.iSend(MPI.newIntBuffer(values.length), values.length, MPI.INT, next, 4);
        untidy.recv(values, values.length, MPI.INT, previous, 4);
        untidy.send(values, 1, MPI.INT, next, 5);
        new Message().mProbe(previous, 5, untidy);
        freedByOne.send(values, 1, MPI.INT, next, 6);
        freedByOne.send(values, 10_000, MPI.INT, next, 6);
        if (rank == 0) {
            freedByOne.free();
        }

        IntBuffer last = MPI.newIntBuffer(values.length);
        Arrays.fill(values, rank + 1);
        WORLD.iRecv(last, values.length, MPI.INT, previous, 7).free();
        WORLD.iSend(MPI.newIntBuffer(values.length).put(values), values.length, MPI.INT, next, 7)
                .free();
        return last;
    }
}
