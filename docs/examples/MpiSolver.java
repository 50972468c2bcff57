import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * A program for mpi.jar, which knows nothing of jccl. Run it with {@code jccl run} and with {@code jccl run-mpi}.
 *
 * <p>It relaxes a strip of cells on each rank, with short exchanges and scalar sums. After each batch of steps it adds what it
 * has to a long histogram, which all ranks then sum. The argument is the number of batches.
 */
public class MpiSolver {
    static final int CELLS = 256;
    static final int GHOSTS = 16;
    static final int STEPS_IN_A_BATCH = 1000;
    static final int BINS = 1 << 20;

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int next = (world.getRank() + 1) % world.getSize();
        int previous = (world.getRank() + world.getSize() - 1) % world.getSize();
        double[] cells = new double[CELLS];
        java.util.Arrays.setAll(cells, i -> (i * (next + 3)) % 17);
        double[] ghosts = new double[GHOSTS];
        double[] sum = new double[1];
        double[] peak = new double[1];
        double[] bins = new double[BINS];
        double[] histogram = new double[BINS];

        for (int batch = args.length > 0 ? Integer.parseInt(args[0]) : 500; batch > 0; batch--) {
            for (int step = 0; step < STEPS_IN_A_BATCH; step++) {
                world.sendRecv(cells, GHOSTS, MPI.DOUBLE, previous, 0, ghosts, GHOSTS, MPI.DOUBLE, next, 0);
                sum[0] = 0;
                for (int i = 0; i < CELLS; i++) {
                    cells[i] = 0.5 * (cells[i] + (i + GHOSTS < CELLS ? cells[i + GHOSTS] : ghosts[i + GHOSTS - CELLS]));
                    sum[0] += cells[i];
                }
                peak[0] = cells[step % CELLS];
                world.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
                world.allReduce(peak, 1, MPI.DOUBLE, MPI.MAX);
                bins[(int) (sum[0] * step + peak[0]) % BINS]++;
            }
            world.allReduce(bins, histogram, BINS, MPI.DOUBLE, MPI.SUM);
        }
        if (world.getRank() == 0) {
            System.out.println("checksum " + java.util.Arrays.hashCode(histogram));
        }
        MPI.Finalize();
    }
}
