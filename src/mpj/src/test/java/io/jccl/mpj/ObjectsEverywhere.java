package io.jccl.mpj;

import static io.jccl.mpj.Tour.left;
import static io.jccl.mpj.Tour.rank;
import static io.jccl.mpj.Tour.refused;
import static io.jccl.mpj.Tour.right;
import static io.jccl.mpj.Tour.size;
import static io.jccl.mpj.Tour.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.User_function;

/** The part of {@link Tour} that uses {@code MPI.OBJECT}. The JVM's serial filter must reject {@link Forbidden}. */
final class ObjectsEverywhere {
    record Forbidden() implements Serializable {}

    private static final Op CONCATENATE = new Op(
            new User_function() {
                @Override
                public void Call(Object in, int inoffset, Object inOut, int inoutoffset, int count, Datatype type) {
                    for (int i = 0; i < count; i++) {
                        ((String[]) inOut)[inoutoffset + i] =
                                ((String[]) in)[inoffset + i] + ((String[]) inOut)[inoutoffset + i];
                    }
                }
            },
            false);

    private ObjectsEverywhere() {}

    static void run() {
        messages();
        threads();
        moves();
        reductions();
        mistakes();
    }

    private static void messages() {
        int[] row = {rank};
        world.Send(new int[][] {null, row, null, row}, 1, 3, MPI.OBJECT, right, 0);
        assertThat(world.Probe(left, 0).Get_count(MPI.OBJECT)).isEqualTo(3);
        int[][] rows = new int[5][];
        assertThat(world.Recv(rows, 0, 5, MPI.OBJECT, MPI.ANY_SOURCE, 0).count).isEqualTo(3);
        assertThat(rows[0]).containsExactly(left).isSameAs(rows[2]);

        // Long ones, which cross and are awaited out of order.
        long[][] got = new long[2][];
        Request[] receives = {world.Irecv(got, 0, 1, MPI.OBJECT, left, 1), world.Irecv(got, 1, 1, MPI.OBJECT, left, 1)};
        world.Send(new long[][] {new long[300_000]}, 0, 1, MPI.OBJECT, right, 1);
        world.Ssend(new long[][] {new long[5]}, 0, 1, MPI.OBJECT, right, 1);
        receives[1].Wait();
        receives[0].Wait();
        assertThat(new int[] {got[0].length, got[1].length}).containsExactly(300_000, 5);

        // More than the receiver keeps for a sender, taken last first.
        for (int tag = 0; tag < 200; tag++) {
            world.Isend(new byte[][] {new byte[20_000 + tag]}, 0, 1, MPI.OBJECT, right, tag);
        }
        byte[][] one = new byte[1][];
        for (int tag = 199; tag >= 0; tag--) {
            world.Recv(one, 0, 1, MPI.OBJECT, left, tag);
            assertThat(one[0]).hasSize(20_000 + tag);
        }

        String[] letters = {"a" + rank, "b", "c" + rank, "d"};
        Datatype backwards = Datatype.Indexed(new int[] {1, 1}, new int[] {1, -1}, MPI.OBJECT);
        world.Sendrecv(
                letters, 1, 1, backwards, right, 2, letters, 1, 1, Datatype.Vector(2, 1, 2, MPI.OBJECT), left, 2);
        assertThat(letters).containsExactly("a" + rank, "c" + left, "c" + rank, "a" + left);
        world.Sendrecv_replace(letters, 0, 0, MPI.OBJECT, right, 2, left, 2);
        world.Sendrecv_replace(letters, 0, 1, MPI.OBJECT, MPI.PROC_NULL, 2, MPI.PROC_NULL, 2);
        assertThat(letters[0]).isEqualTo("a" + rank);
    }

    private static void threads() {
        List<CompletableFuture<Void>> all = IntStream.range(0, 3)
                .mapToObj(tag -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 50; i++) {
                                String[] word = {tag + " " + i + " " + rank};
                                world.Sendrecv_replace(word, 0, 1, MPI.OBJECT, right, tag, left, tag);
                                assertThat(word).containsExactly(tag + " " + i + " " + left);
                            }
                        },
                        Thread.ofPlatform()::start))
                .toList();
        all.forEach(CompletableFuture::join);
    }

    private static void moves() {
        String[] own = {null, "r" + rank};
        String[] forwards = IntStream.range(0, size).mapToObj(i -> "r" + i).toArray(String[]::new);
        String[] backwards = List.of(forwards).reversed().toArray(String[]::new);
        int[] ones = IntStream.generate(() -> 1).limit(size).toArray();
        int[] reversed = IntStream.range(0, size).map(i -> size - 1 - i).toArray();
        String[] all = new String[size + 2];

        world.Allgather(own, 1, 1, MPI.OBJECT, all, 2, 1, MPI.OBJECT);
        assertThat(all).endsWith(forwards);
        world.Allgatherv(own, 1, 1, MPI.OBJECT, all, 2, ones, reversed, MPI.OBJECT);
        assertThat(all).endsWith(backwards);
        world.Gather(own, 1, 1, MPI.OBJECT, rank == 1 ? all : null, 2, 1, MPI.OBJECT, 1);
        world.Bcast(all, 2, size, MPI.OBJECT, 1);
        assertThat(all).endsWith(forwards);
        world.Gatherv(own, 1, 1, MPI.OBJECT, all, 2, ones, reversed, MPI.OBJECT, 0);
        world.Scatter(all, 2, 1, MPI.OBJECT, own, 0, 1, MPI.OBJECT, 0);
        assertThat(own[0]).isEqualTo(backwards[rank]);
        world.Scatterv(rank == 0 ? all : null, 2, ones, reversed, MPI.OBJECT, own, 0, 1, MPI.OBJECT, 0);
        assertThat(own[0]).isEqualTo(forwards[rank]);

        world.Alltoall(forwards, 0, 1, MPI.OBJECT, all, 2, 1, MPI.OBJECT);
        assertThat(all).containsOnly(null, forwards[rank]);
        world.Alltoallv(forwards, 0, ones, reversed, MPI.OBJECT, all, 2, ones, reversed, MPI.OBJECT);
        assertThat(all).containsOnly(null, backwards[rank]);
    }

    private static void reductions() {
        String digits = "0123456789".substring(0, size);
        String[] own = new String[size + 1];
        Arrays.setAll(own, i -> i + ":" + rank);
        String[] result = new String[4];
        String[] digit = {"" + rank};
        world.Allreduce(digit, 0, result, 0, 1, MPI.OBJECT, CONCATENATE);
        world.Reduce(digit, 0, result, 1, 1, MPI.OBJECT, CONCATENATE, 2);
        world.Scan(digit, 0, result, 2, 1, MPI.OBJECT, CONCATENATE);
        world.Reduce_scatter(
                own, 1, result, 3, IntStream.generate(() -> 1).limit(size).toArray(), MPI.OBJECT, CONCATENATE);
        assertThat(result)
                .containsExactly(
                        digits,
                        rank == 2 ? digits : null,
                        digits.substring(0, rank + 1),
                        digits.replaceAll("\\d", (rank + 1) + ":$0"));
    }

    private static void mistakes() {
        Object[] any = {new Object(), "text", new Forbidden()};
        refused("TYPE", "java.lang.Object cannot be sent", () -> world.Send(any, 0, 1, MPI.OBJECT, right, 0));
        refused("BUFFER", "array of objects", () -> world.Send(new int[1], 0, 1, MPI.OBJECT, right, 0));
        refused("BUFFER", "elements 2 to 4", () -> world.Send(any, 2, 2, MPI.OBJECT, right, 0));
        refused("OP", "of your own", () -> world.Allreduce(any, 1, any, 1, 1, MPI.OBJECT, MPI.SUM));
        refused("TYPE", "serialFilter", () -> world.Sendrecv_replace(any, 2, 1, MPI.OBJECT, right, 0, left, 0));
        refused(
                "TYPE",
                "array of java.lang.Integer",
                () -> world.Sendrecv(any, 1, 1, MPI.OBJECT, right, 0, new Integer[1], 0, 1, MPI.OBJECT, left, 0));
        refused(
                "TYPE",
                "OBJECT",
                () -> world.Sendrecv(new long[1], 0, 1, MPI.LONG, right, 0, any, 0, 1, MPI.OBJECT, left, 0));
        for (byte[] bytes : new byte[][] {new byte[8], {1}, {0, 0, 0, 0, 1, 0, 0, 0}}) {
            world.Send(bytes, 0, bytes.length, MPI.BYTE, right, 0);
            refused("TYPE", "holds bytes", () -> world.Recv(any, 0, 1, MPI.OBJECT, left, 0));
        }
        // Its payload is never fetched, and Finalize must not warn of that.
        world.Send(new String[2], 0, 2, MPI.OBJECT, right, 0);
        refused("TRUNCATE", "", () -> world.Recv(any, 0, 1, MPI.OBJECT, left, 0));
        refused(
                "COUNT",
                "2 are expected",
                () -> world.Allgather(any, 1, 1, MPI.OBJECT, new Object[2 * size], 0, 2, MPI.OBJECT));
    }
}
