package io.jccl.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Calls all of mpiJava 1.2 on 3 or more ranks, and checks what it gets. */
public final class Tour {
    static Intracomm world;
    static int rank;
    static int size;
    static int left;
    static int right;

    private Tour() {}

    public static void main(String[] args) throws Throwable {
        assertThat(MPI.Initialized()).isFalse();
        assertThatThrownBy(MPI.COMM_WORLD::Rank).hasMessageContaining("not initialized");
        assertThat(MPI.Init(args)).containsExactly("own", "two words");
        world = MPI.COMM_WORLD;
        rank = world.Rank();
        size = world.Size();
        left = (rank + size - 1) % size;
        right = (rank + 1) % size;
        assertThat(args).hasSize(5).startsWith("" + rank, "" + size);

        environment();
        EveryMessage.run();
        EveryCollective.run();
        EveryDatatype.run();
        EveryCommunicator.run();
        ObjectsEverywhere.run();
        GenerousCounts.run();
        CompletableFuture<?> listener = listen();
        MPI.Finalize();
        // Whichever comes first: this rank's close, or the last of the others'.
        assertThatThrownBy(listener::join).hasMessageFindingMatch("finalized|every other rank has closed");
        assertThat(world.Rank()).isEqualTo(rank);
        assertThatThrownBy(world::Barrier).hasMessageContaining("finalized");

        for (int again = 0; again < 5; again++) {
            assertThat(MPI.initThread(MPI.THREAD_SINGLE, 0, new String[] {"a", "b", "c"}))
                    .hasSize(3);
            String[] word = {"round " + again + rank};
            MPI.COMM_WORLD.Bcast(word, 0, 1, MPI.OBJECT, 1);
            assertThat(word).containsExactly("round " + again + 1);
            MPI.Finalize();
        }
        System.out.println("passed");
        System.exit(0);
    }

    static void refused(String errorClass, String words, Runnable mistake) {
        assertThatThrownBy(mistake::run)
                .isInstanceOf(MPIException.class)
                .hasMessageContainingAll("MPI_ERR_" + errorClass, words);
    }

    /** Leaves a thread in a receive that nothing matches. */
    private static CompletableFuture<?> listen() throws InterruptedException {
        CompletableFuture<?> listener = CompletableFuture.runAsync(
                () -> world.Recv(new Object[1], 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 12345), Thread.ofPlatform()::start);
        Thread.sleep(100);
        return listener;
    }

    private static void environment() throws Throwable {
        double start = MPI.Wtime();
        assertThat(MPI.Initialized()).isTrue();
        assertThat(MPI.isMainThread()).isTrue();
        assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_MULTIPLE);
        assertThat(MPI.Get_processor_name()).isNotBlank();
        assertThat(MPI.Wtime())
                .isGreaterThanOrEqualTo(start + MPI.Wtick())
                .isCloseTo(System.currentTimeMillis() / 1e3, within(60.0));

        assertThat(MPI.Errorhandler_get()).isSameAs(MPI.ERRORS_RETURN);
        MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
        assertThat(world.Errorhandler_get()).isSameAs(MPI.ERRORS_ARE_FATAL);
        world.Errhandler_set(MPI.ERRORS_RETURN);

        byte[] buffer = new byte[100];
        MPI.Buffer_attach(buffer);
        assertThat(MPI.Buffer_detach()).isSameAs(buffer);
        MPI.Buffer_attach(ByteBuffer.allocate(100));
        // As a class that was compiled against MPJ Express links it.
        MethodHandles.lookup()
                .findStatic(MPI.class, "Buffer_detach", MethodType.methodType(void.class))
                .invoke();
    }
}
