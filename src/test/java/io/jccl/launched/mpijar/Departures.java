package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.*;
import mpi.File;
import mpi.Message;
import mpi.Request;

/** A program for two ranks on jccl's {@code mpi} package, of what the real mpi.jar gets wrong or jccl does not have. */
public final class Departures {
    private Departures() {}

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int[] all = new int[2 << 16];
        world.allGatherv(
                IntStream.range(rank << 16, (rank + 1) << 16).toArray(),
                1 << 16,
                MPI.INT,
                all,
                new int[] {1 << 16, 1 << 16},
                new int[] {0, 1 << 16},
                MPI.INT);
        assertThat(Arrays.mismatch(all, IntStream.range(0, all.length).toArray()))
                .isEqualTo(-1);

        // In a ring of two, both neighbours are one rank, and the standard says which block is whose.
        int[] around = new int[2];
        world.createCart(new int[] {2}, new boolean[] {true}, false)
                .neighborAllToAll(new int[] {1, 2}, 1, MPI.INT, around, 1, MPI.INT);
        assertThat(around).containsExactly(2, 1);

        try (Arena arena = Arena.ofConfined()) {
            IntBuffer confined = arena.allocateFrom(ValueLayout.JAVA_INT, 3, 4)
                    .asByteBuffer()
                    .order(ByteOrder.nativeOrder())
                    .asIntBuffer();
            world.createCart(new int[] {2}, new boolean[] {true}, false)
                    .neighborAllToAll(confined, 1, MPI.INT, around, 1, MPI.INT);
            assertThat(around).containsExactly(4, 3);
        }

        IntBuffer reused = MPI.newIntBuffer(2).put(0, new int[] {1, 1});
        Request finished = world.iReduceScatterBlock(reused, 1, MPI.INT, MPI.SUM);
        finished.waitFor();
        reused.put(0, 7);
        finished.getStatus();
        assertThat(reused.get(0)).isEqualTo(7);

        Intracomm first = rank == 0 ? world.iDup() : null;
        world.sendRecvReplace(around, 1, MPI.INT, 1 - rank, 0, 1 - rank, 0);
        Intracomm copy = rank == 0 ? first : world.iDup();
        copy.getRequest().waitFor();
        copy.setErrhandler(MPI.ERRORS_RETURN);
        assertThatThrownBy(() -> copy.bcast(new int[1], 2, MPI.INT, 0)).hasMessageContaining("MPI_ERR_BUFFER");
        assertThatThrownBy(() -> copy.sendRecv(all, 4, MPI.INT, rank, 0, around, 2, MPI.INT, rank, 0))
                .hasMessageContaining("MPI_ERR_TRUNCATE");
        Message tooLong = new Message();
        copy.send(all, 4, MPI.INT, 1 - rank, 1);
        tooLong.mProbe(1 - rank, 1, copy);
        assertThatThrownBy(() -> tooLong.mRecv(around, 2, MPI.INT)).hasMessageContaining("MPI_ERR_TRUNCATE");
        assertThat(tooLong.isNull()).isTrue();
        assertThatThrownBy(() -> copy.allReduce(new int[1], 1, MPI.INT, rank == 0 ? MPI.LAND : MPI.LOR))
                .hasMessageContainingAll("LAND", "LOR");

        assertThatThrownBy(() -> new Win(MPI.INFO_NULL, world))
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("use the real mpi.jar");
        assertThatThrownBy(() -> new File(world, "data", MPI.MODE_RDONLY)).hasMessageContaining("has no files");

        System.out.println("passed");
        world.barrier();
        world.allReduce(new double[1], 1, MPI.DOUBLE, rank == 0 ? MPI.SUM : MPI.MAX);
    }
}
