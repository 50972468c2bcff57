package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.Jccl;
import io.jccl.MpiJar;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Case;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A program for {@code mpirun} that starts MPI itself, at the thread level that it is given, and ends it. */
public final class Wrapping {
    private Wrapping() {}

    public static void main(String[] arguments) throws MPIException, ReflectiveOperationException {
        int level = MPI.InitThread(arguments, MPI.class.getField(arguments[0]).getInt(null));
        int rank = MPI.COMM_WORLD.getRank();
        Intracomm half = MPI.COMM_WORLD.split(rank % 2, -rank);
        IntBuffer own = MPI.newIntBuffer(1);
        mpi.Request programsReceive = half.iRecv(own, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        try (Communicator wrapped = MpiJar.wrap(half);
                Communicator world = Jccl.init()) {
            assertThat(List.of(wrapped.rank(), wrapped.size())).containsExactly(half.getRank(), half.getSize());
            SplittableRandom random = new SplittableRandom(5);
            for (Collective collective : Collective.values()) {
                Case.random(collective, 1, 3000, random).check(wrapped);
                Case.random(collective, world.size(), 3000, random).check(world);
            }
            for (int round = 0; round < 200; round++) {
                // With no thread of ours to finish it, this must not return before its send has left.
                Span data = Span.of(new int[round % 2 == 0 ? 1 : 20_000]);
                world.sendRecv(data, (rank + 1) % world.size(), data, (rank + world.size() - 1) % world.size(), 0);
                MPI.COMM_WORLD.barrier();
            }
            bufferAcrossBarriers(world);
            CompletableFuture<Long> elsewhere = CompletableFuture.supplyAsync(() -> world.allReduce(1L, ReduceOp.SUM));
            if (level < MPI.THREAD_SERIALIZED) {
                assertThatThrownBy(elsewhere::join)
                        .cause()
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("THREAD_MULTIPLE");
            } else {
                assertThat(elsewhere.join()).isEqualTo(world.size());
            }
        }
        assertThat(programsReceive.test())
                .as("the program's wildcard took a message of ours")
                .isFalse();
        half.send(new int[] {7}, 1, MPI.INT, half.getRank(), 0);
        programsReceive.waitFor();
        for (int again = 0; again < 20; again++) {
            try (Communicator world = MpiJar.wrap(MPI.COMM_WORLD)) {
                world.barrier();
            }
        }
        MPI.Finalize();
        assertThatThrownBy(Jccl::init).isInstanceOf(IllegalStateException.class).hasMessageContaining("MPI has ended");
        System.out.println("wrapped " + own.get(0));
    }

    /** The receiver takes them out of order, while their sender is in a call of MPI's own. */
    private static void bufferAcrossBarriers(Communicator world) throws MPIException {
        int[] data = new int[25_000];
        for (int tag = 0; tag < 3 && world.rank() == 0; tag++) {
            Arrays.fill(data, tag + 1);
            world.send(Span.of(data), 1, tag, SendMode.BUFFERED);
        }
        MPI.COMM_WORLD.barrier();
        for (int tag = 2; tag >= 0 && world.rank() == 1; tag--) {
            world.recv(Span.of(data), 0, tag);
            assertThat(data).containsOnly(tag + 1);
        }
        MPI.COMM_WORLD.barrier();
    }
}
