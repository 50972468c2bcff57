import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Lloyd's k-means. Each rank holds some of the points, and all share the centres. */
public class KMeans {
    static final int POINTS = 20_000;
    static final int CLUSTERS = 5;
    static final int DIMENSIONS = 3;

    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            Blocks shares = Blocks.even(POINTS, world.size());
            double[][] points = new double[(int) shares.count(world.rank())][];
            Arrays.setAll(points, i -> point(shares.offset(world.rank()) + i));

            double[] centres = new double[CLUSTERS * DIMENSIONS];
            for (int cluster = 0; world.rank() == 0 && cluster < CLUSTERS; cluster++) {
                System.arraycopy(points[cluster], 0, centres, cluster * DIMENSIONS, DIMENSIONS);
            }
            world.broadcast(Span.of(centres), 0);

            int[] clusterOf = new int[points.length];
            int rounds = 1;
            while (world.allReduce(assign(points, centres, clusterOf), ReduceOp.OR)) {
                moveCentres(world, points, clusterOf, centres);
                rounds++;
            }
            if (world.rank() == 0) {
                System.out.println("rounds " + rounds);
                Arrays.stream(centres).forEach(coordinate -> System.out.println("centre " + coordinate));
            }
        }
    }

    /** Gives each point to its nearest centre, and returns whether any changed. */
    static boolean assign(double[][] points, double[] centres, int[] clusterOf) {
        boolean changed = false;
        for (int i = 0; i < points.length; i++) {
            int nearest = 0;
            for (int cluster = 1; cluster < CLUSTERS; cluster++) {
                if (distance(points[i], centres, cluster) < distance(points[i], centres, nearest)) {
                    nearest = cluster;
                }
            }
            changed |= nearest != clusterOf[i];
            clusterOf[i] = nearest;
        }
        return changed;
    }

    static void moveCentres(Communicator world, double[][] points, int[] clusterOf, double[] centres) {
        double[] sums = new double[centres.length];
        long[] sizes = new long[CLUSTERS];
        for (int i = 0; i < points.length; i++) {
            sizes[clusterOf[i]]++;
            for (int d = 0; d < DIMENSIONS; d++) {
                sums[clusterOf[i] * DIMENSIONS + d] += points[i][d];
            }
        }
        world.group(together -> {
            together.allReduce(Span.of(sums), ReduceOp.SUM);
            together.allReduce(Span.of(sizes), ReduceOp.SUM);
        });
        Arrays.setAll(centres, i -> sizes[i / DIMENSIONS] == 0 ? centres[i] : sums[i] / sizes[i / DIMENSIONS]);
    }

    static double distance(double[] point, double[] centres, int cluster) {
        double squares = 0;
        for (int d = 0; d < DIMENSIONS; d++) {
            double gap = point[d] - centres[cluster * DIMENSIONS + d];
            squares += gap * gap;
        }
        return squares;
    }

    /** Point i lies near (4k, 4k, 4k), where k is i modulo the number of clusters. */
    static double[] point(long index) {
        SplittableRandom random = new SplittableRandom(index);
        double[] point = new double[DIMENSIONS];
        Arrays.setAll(point, _ -> 4.0 * (index % CLUSTERS) + random.nextGaussian());
        return point;
    }
}
