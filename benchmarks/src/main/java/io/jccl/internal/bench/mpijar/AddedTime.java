package io.jccl.internal.bench.mpijar;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Locale;
import mpi.MPI;
import mpi.MPIException;

/** Prints what package {@code mpi} adds to jccl's own calls. Start it with {@code jccl run-mpi}, on 2 ranks. */
public final class AddedTime {
    private static final int CALLS_IN_A_BATCH = 5_000;
    private static final int WARM_BATCHES = 200;
    private static final int BATCHES = 101;

    private interface Call {
        void run() throws MPIException;
    }

    private final int count;
    private final FloatBuffer send;
    private final FloatBuffer recv;
    private final Span sendSpan;
    private final Span recvSpan;

    private AddedTime(int count) {
        this.count = count;
        send = MPI.newFloatBuffer(count);
        recv = MPI.newFloatBuffer(count);
        sendSpan = Span.of(send);
        recvSpan = Span.of(recv);
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        try (Communicator world = Jccl.init()) {
            compare(world, "barrier", world::barrier, MPI.COMM_WORLD::barrier);
            new AddedTime(2).compareAllReduce(world);
            new AddedTime(256).compareAllReduce(world);
            new AddedTime(2).compareMessages(world);
        }
        MPI.Finalize();
    }

    private void compareAllReduce(Communicator world) throws MPIException {
        compare(
                world,
                "allReduce of " + count * Float.BYTES + " B",
                () -> world.allReduce(sendSpan, recvSpan, ReduceOp.SUM),
                () -> MPI.COMM_WORLD.allReduce(send, recv, count, MPI.FLOAT, MPI.SUM));
    }

    private void compareMessages(Communicator world) throws MPIException {
        int peer = 1 - world.rank();
        compare(
                world,
                "iRecv and iSend of " + count * Float.BYTES + " B",
                () -> {
                    Request received = world.async().recv(recvSpan, peer, 0);
                    world.async().send(sendSpan, peer, 0).await();
                    received.await();
                },
                () -> {
                    mpi.Request received = MPI.COMM_WORLD.iRecv(recv, count, MPI.FLOAT, peer, 0);
                    MPI.COMM_WORLD.iSend(send, count, MPI.FLOAT, peer, 0).waitFor();
                    received.waitFor();
                });
    }

    private static void compare(Communicator world, String name, Call own, Call throughMpi) throws MPIException {
        double[] ratios = new double[WARM_BATCHES + BATCHES];
        for (int batch = 0; batch < ratios.length; batch++) {
            ratios[batch] = (double) nanosOf(throughMpi) / (double) nanosOf(own);
        }
        Arrays.sort(ratios, WARM_BATCHES, ratios.length);
        if (world.rank() == 0) {
            System.out.printf(Locale.ROOT, "%-24s %+4.0f%%%n", name, 100 * (ratios[WARM_BATCHES + BATCHES / 2] - 1));
        }
    }

    private static long nanosOf(Call call) throws MPIException {
        long startNanos = System.nanoTime();
        for (int i = 0; i < CALLS_IN_A_BATCH; i++) {
            call.run();
        }
        return System.nanoTime() - startNanos;
    }
}
