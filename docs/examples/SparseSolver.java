import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.array.Ghosts;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Finds the voltages in a random network of resistors, by conjugate gradients. Each rank owns a block of nodes and the
 * links that start at them. A link may end at any node of any rank, so the far ends are ghosts.
 */
public class SparseSolver {
    static final int NODES = 3000;
    static final int LINKS = 3;

    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            Blocks owners = Blocks.even(NODES, world.size());
            long first = owners.offset(world.rank());
            int nodes = (int) owners.count(world.rank());
            long[] farEnds = LongStream.range(first, first + nodes)
                    .flatMap(node -> new SplittableRandom(node).longs(LINKS, 0, NODES))
                    .toArray();

            double[] voltages = new double[nodes];
            double[] residual = new double[nodes];
            Arrays.setAll(residual, i -> Math.sin(first + i)); // The current that is fed into each node.
            double[] direction = residual.clone();
            double[] image = new double[nodes];
            double[] atFarEnds = new double[farEnds.length];

            try (Ghosts ghosts = Ghosts.of(world, owners, farEnds)) {
                for (double squares = dot(world, residual, residual); squares > 1e-22; ) {
                    multiply(ghosts, direction, image, atFarEnds);
                    double step = squares / dot(world, direction, image);
                    for (int i = 0; i < nodes; i++) {
                        voltages[i] += step * direction[i];
                        residual[i] -= step * image[i];
                    }
                    double before = squares;
                    squares = dot(world, residual, residual);
                    for (int i = 0; i < nodes; i++) {
                        direction[i] = residual[i] + squares / before * direction[i];
                    }
                }
            }

            double norm = Math.sqrt(dot(world, voltages, voltages));
            if (world.rank() == 0) {
                System.out.println("norm " + norm);
            }
        }
    }

    /** The currents that leave each node, by its links and by one more resistor to the ground. */
    static void multiply(Ghosts ghosts, double[] voltages, double[] currents, double[] atFarEnds) {
        ghosts.fill(Span.of(voltages), Span.of(atFarEnds));
        System.arraycopy(voltages, 0, currents, 0, voltages.length);
        for (int link = 0; link < atFarEnds.length; link++) {
            double current = voltages[link / LINKS] - atFarEnds[link];
            currents[link / LINKS] += current;
            atFarEnds[link] = -current;
        }
        ghosts.combine(Span.of(atFarEnds), Span.of(currents), ReduceOp.SUM);
    }

    static double dot(Communicator world, double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return world.allReduce(sum, ReduceOp.SUM);
    }
}
