package io.jccl.mpj;

import static io.jccl.mpj.Tour.rank;
import static io.jccl.mpj.Tour.refused;
import static io.jccl.mpj.Tour.size;
import static io.jccl.mpj.Tour.world;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

/** The part of {@link Tour} that makes collectives on primitives. The two buffers of each have different offsets. */
final class EveryCollective {
    /** Appends decimal digits, which is associative but does not commute. Each element is a pair of a number and its power of ten. */
    private static final class Append extends User_function {
        @Override
        public void Call(Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype type) {
            long[] in = (long[]) invec;
            long[] inOut = (long[]) inoutvec;
            for (int i = 0; i < 2 * count; i += 2) {
                inOut[inoutoffset + i] += in[inoffset + i] * inOut[inoutoffset + i + 1];
                inOut[inoutoffset + i + 1] *= in[inoffset + i + 1];
            }
        }
    }

    private EveryCollective() {}

    static void run() {
        moves();
        reductions();
    }

    private static void moves() {
        char[] word = rank == 1 ? "-ab".toCharArray() : "+..".toCharArray();
        world.Bcast(word, 1, 2, MPI.CHAR, 1);
        assertThat(new String(word)).isEqualTo(rank == 1 ? "-ab" : "+ab");

        int[] own = {-1, rank};
        int[] ones = IntStream.generate(() -> 1).limit(size).toArray();
        int[] backwards = IntStream.range(0, size).map(i -> size - 1 - i).toArray();
        int[] ranks = IntStream.range(0, size).toArray();
        int[] all = new int[2 + size];
        world.Allgather(own, 1, 1, MPI.INT, all, 2, 1, MPI.INT);
        assertThat(all).startsWith(0, 0).endsWith(ranks);
        world.Allgatherv(own, 1, 1, MPI.INT, all, 2, ones, backwards, MPI.INT);
        assertThat(all).endsWith(backwards);
        world.Gather(own, 1, 1, MPI.INT, rank == 2 ? all : null, 2, 1, MPI.INT, 2);
        assertThat(all).endsWith(rank == 2 ? ranks : backwards);
        world.Scatter(all, 2, 1, MPI.INT, own, 0, 1, MPI.INT, 2);
        assertThat(own).containsExactly(rank, rank);
        world.Gatherv(own, 1, 1, MPI.INT, all, 2, rank == 2 ? ones : null, backwards, MPI.INT, 2);
        assertThat(all).endsWith(backwards);
        world.Scatterv(all, 2, ones, ranks, MPI.INT, own, 0, 1, MPI.INT, 0);
        assertThat(own[0]).isEqualTo(backwards[rank]);

        int[] sent = IntStream.range(-1, size).map(i -> 10 * rank + i).toArray();
        world.Alltoall(sent, 1, 1, MPI.INT, all, 2, 1, MPI.INT);
        assertThat(all).endsWith(IntStream.of(ranks).map(i -> 10 * i + rank).toArray());
        world.Alltoallv(sent, 1, ones, ranks, MPI.INT, all, 2, ones, backwards, MPI.INT);
        assertThat(all).endsWith(IntStream.of(backwards).map(i -> 10 * i + rank).toArray());

        // The two buffers overlap.
        int[] shared = new int[size + 1];
        shared[1] = rank;
        world.Allgather(shared, 1, 1, MPI.INT, shared, 1, 1, MPI.INT);
        assertThat(shared).endsWith(ranks);
    }

    @SuppressWarnings("removal")
    private static void reductions() {
        int sum = size * (size - 1) / 2;
        double[] result = new double[3];
        world.Allreduce(new double[] {9, rank}, 1, result, 2, 1, MPI.DOUBLE, MPI.SUM);
        world.Reduce(new double[] {9, rank}, 1, result, 0, 1, MPI.DOUBLE, MPI.MAX, 1);
        assertThat(result).containsExactly(rank == 1 ? size - 1 : 0, 0, sum);
        world.Allreduce(result, 1, result, 0, 2, MPI.DOUBLE, MPI.MIN);
        assertThat(result).containsExactly(0, sum, sum);

        byte[] signed = {(byte) (rank - 1), 0};
        world.Allreduce(signed, 0, signed, 1, 1, MPI.BYTE, MPI.MIN);
        assertThat(signed[1]).isEqualTo((byte) -1);
        boolean[] any = new boolean[1];
        world.Allreduce(new boolean[] {rank == 1}, 0, any, 0, 1, MPI.BOOLEAN, MPI.LOR);
        assertThat(any[0]).isTrue();

        float[] best = new float[4];
        world.Allreduce(new float[] {Math.min(rank, 1), rank, -rank, rank}, 0, best, 0, 2, MPI.FLOAT2, MPI.MAXLOC);
        assertThat(best).containsExactly(1, 1, 0, 0);
        int[] column = {rank, 7, 1};
        world.Allreduce(column.clone(), 0, column, 0, 1, Datatype.Vector(2, 1, 2, MPI.INT), MPI.SUM);
        assertThat(column).containsExactly(sum, 7, size);

        int[] part = new int[size + 1];
        world.Reduce_scatter(
                IntStream.range(-1, sum).toArray(),
                1,
                part,
                1,
                IntStream.range(0, size).toArray(),
                MPI.INT,
                MPI.SUM);
        assertThat(Arrays.copyOfRange(part, 1, 1 + rank))
                .containsExactly(IntStream.range(0, rank)
                        .map(i -> size * (rank * (rank - 1) / 2 + i))
                        .toArray());

        Op append = new Op(new Append(), false);
        long[] digits = new long[2];
        world.Scan(new long[] {0, rank + 1, 10}, 1, digits, 0, 1, MPI.LONG2, append);
        assertThat("" + digits[0]).isEqualTo("123456789".substring(0, rank + 1));
        world.Allreduce(new long[] {rank + 1, 10}, 0, digits, 0, 1, MPI.LONG2, new Op(new Append(), false, 0));
        assertThat("" + digits[0]).isEqualTo("123456789".substring(0, size));
        append.free();
        append.finalize();

        refused("OP", "MPI.BAND", () -> world.Allreduce(result, 0, result, 0, 1, MPI.DOUBLE, MPI.BAND));
        refused("OP", "MPI.MINLOC", () -> world.Allreduce(part, 0, part, 0, 2, MPI.INT, MPI.MINLOC));
        Intracomm doomed = (Intracomm) world.clone();
        refused("NOT_SAME", "", () -> {
            doomed.Allreduce(result, 0, result, 0, rank == 0 ? 1 : 2, MPI.DOUBLE, MPI.SUM);
            doomed.Barrier();
        });
    }
}
