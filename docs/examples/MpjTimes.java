import java.util.Arrays;
import java.util.function.IntConsumer;
import mpi.MPI;

/**
 * Times {@code Allreduce} and {@code Alltoall} on arrays, and checks their results. It uses only mpiJava 1.2, so it runs under
 * {@code jccl run-mpj} and on MPJ Express alike. Its argument is the seconds to spend on each size, half of them in warming up.
 */
public class MpjTimes {
    private static final int[] BYTES = {8, 128, 1 << 10, 16 << 10, 256 << 10, 4 << 20};
    private static final int BATCHES = 21;

    public static void main(String[] args) {
        String[] own = MPI.Init(args);
        double seconds = own.length > 0 ? Double.parseDouble(own[0]) : 3;
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        for (int bytes : BYTES) {
            int block = Math.max(1, bytes / Float.BYTES / size);
            float[] send = new float[block * size];
            float[] recv = new float[send.length];
            Arrays.fill(send, rank);

            double allReduce = microsOf(seconds, calls -> {
                for (int i = 0; i < calls; i++) {
                    MPI.COMM_WORLD.Allreduce(send, 0, recv, 0, send.length, MPI.FLOAT, MPI.SUM);
                }
            });
            expect(size * (size - 1) / 2, recv[recv.length - 1]);
            double allToAll = microsOf(seconds, calls -> {
                for (int i = 0; i < calls; i++) {
                    MPI.COMM_WORLD.Alltoall(send, 0, block, MPI.FLOAT, recv, 0, block, MPI.FLOAT);
                }
            });
            expect(0, recv[0]);
            expect(size - 1, recv[recv.length - 1]);
            if (rank == 0) {
                System.out.printf("bytes %8d  allreduce %9.2f us  alltoall %9.2f us%n", bytes, allReduce, allToAll);
            }
        }
        MPI.Finalize();
    }

    /** The median time of one call, over batches that are sized while the JVM warms up. */
    private static double microsOf(double seconds, IntConsumer batch) {
        double batchSeconds = seconds / 2 / BATCHES;
        int calls = 1;
        for (double spent = 0; spent < seconds / 2; ) {
            double taken = secondsOf(batch, calls);
            spent += taken;
            calls *= taken < batchSeconds / 2 ? 2 : 1;
        }
        double[] times = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) {
            times[i] = secondsOf(batch, calls);
        }
        Arrays.sort(times);
        return times[BATCHES / 2] / calls * 1e6;
    }

    /** Every rank gets the slowest rank's time, so all make the same number of calls. */
    private static double secondsOf(IntConsumer batch, int calls) {
        MPI.COMM_WORLD.Barrier();
        long startNanos = System.nanoTime();
        batch.accept(calls);
        double[] own = {(System.nanoTime() - startNanos) / 1e9};
        double[] slowest = new double[1];
        MPI.COMM_WORLD.Allreduce(own, 0, slowest, 0, 1, MPI.DOUBLE, MPI.MAX);
        return slowest[0];
    }

    private static void expect(int expected, float got) {
        if (got != expected) {
            throw new AssertionError("expected " + expected + " but got " + got);
        }
    }
}
