import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;

/**
 * Solves Poisson's equation on a square grid by conjugate gradients. Each rank holds a band of rows, with a halo row
 * above and below that it gets from its neighbours.
 */
public class ConjugateGradient {
    static final int SIDE = 63;

    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            Blocks bands = Blocks.even(SIDE, world.size());
            int rows = (int) bands.count(world.rank());
            int end = (rows + 1) * SIDE;
            double[] solution = new double[end + SIDE];
            double[] residual = new double[end + SIDE];
            double[] image = new double[end + SIDE];
            for (int i = SIDE; i < end; i++) {
                residual[i] = 1.0 / ((SIDE + 1) * (SIDE + 1));
            }
            double[] direction = residual.clone();

            for (double squares = dot(world, residual, residual); squares > 1e-26; ) {
                exchangeHalo(world, Span.of(direction), rows);
                for (int i = SIDE; i < end; i++) {
                    double left = i % SIDE == 0 ? 0 : direction[i - 1];
                    double right = i % SIDE == SIDE - 1 ? 0 : direction[i + 1];
                    image[i] = 4 * direction[i] - left - right - direction[i - SIDE] - direction[i + SIDE];
                }
                double step = squares / dot(world, direction, image);
                for (int i = SIDE; i < end; i++) {
                    solution[i] += step * direction[i];
                    residual[i] -= step * image[i];
                }
                double before = squares;
                squares = dot(world, residual, residual);
                for (int i = SIDE; i < end; i++) {
                    direction[i] = residual[i] + squares / before * direction[i];
                }
            }

            long[] cells = world.allGather((long) rows * SIDE);
            double[] grid = new double[SIDE * SIDE];
            world.gatherV(Span.of(solution).slice(SIDE, end - SIDE), Span.of(grid), Blocks.packed(cells), 0);
            if (world.rank() == 0) {
                System.out.println("middle " + grid[grid.length / 2]);
            }
        }
    }

    /** At the edges of the grid the neighbour is NO_RANK, and the halo stays zero. */
    static void exchangeHalo(Communicator world, Span band, int rows) {
        int above = world.rank() == 0 ? Communicator.NO_RANK : world.rank() - 1;
        int below = world.rank() == world.size() - 1 ? Communicator.NO_RANK : world.rank() + 1;
        world.sendRecv(row(band, 1), above, row(band, rows + 1), below, 0);
        world.sendRecv(row(band, rows), below, row(band, 0), above, 1);
    }

    static Span row(Span band, long index) {
        return band.slice(index * SIDE, SIDE);
    }

    static double dot(Communicator world, double[] a, double[] b) {
        double sum = 0;
        for (int i = SIDE; i < a.length - SIDE; i++) {
            sum += a[i] * b[i];
        }
        return world.allReduce(sum, ReduceOp.SUM);
    }
}
