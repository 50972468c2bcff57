package io.jccl.launched.mpijar;

import io.jccl.MpiJar;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import java.util.Arrays;
import mpi.MPI;
import mpi.MPIException;

/** A program for two ranks that starts MPI itself, at the thread level that it is given, and ends as it is told. */
public final class Finalizing {
    private Finalizing() {}

    public static void main(String[] arguments) throws MPIException, ReflectiveOperationException {
        MPI.InitThread(arguments, MPI.class.getField(arguments[0]).getInt(null));
        MPI.COMM_SELF.dup().free();
        Communicator world = MpiJar.wrap(MPI.COMM_WORLD);
        switch (arguments[1]) {
            case "buffered" -> {
                sendAndClose(world, true);
                sendAndClose(MpiJar.wrap(MPI.COMM_WORLD), false);
            }
            case "unawaited" -> world.async().allReduce(Span.of(new int[3]), ReduceOp.SUM);
            case "hook" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> sumAndFinalize(world)));
                return;
            }
            default -> throw new IllegalArgumentException(arguments[1]);
        }
        MPI.Finalize();
        world.close();
    }

    /** The receiver comes only after its sender has closed, and is in a barrier or in {@code Finalize}. */
    private static void sendAndClose(Communicator world, boolean meetsAgain) throws MPIException {
        int[] data = new int[1 << 18];
        boolean sends = world.rank() == 0;
        if (sends) {
            Arrays.fill(data, 7);
            world.send(Span.of(data), 1, 0, SendMode.BUFFERED);
            world.close();
        }
        MPI.COMM_WORLD.barrier();
        if (!sends) {
            world.recv(Span.of(data), 0, 0);
            world.close();
            System.out.println("got " + data[data.length - 1]);
        }
        if (meetsAgain) {
            MPI.COMM_WORLD.barrier();
        }
    }

    private static void sumAndFinalize(Communicator world) {
        try {
            long[] sum = {world.allReduce(1, ReduceOp.SUM)};
            world.close();
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.LONG, MPI.SUM);
            MPI.Finalize();
            System.out.println("sum " + sum[0]);
        } catch (MPIException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
