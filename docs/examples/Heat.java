import io.jccl.Jccl;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.Grid;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.api.Stencil;

/** The heat equation in a cube whose walls are held at zero. Each rank has a box of it, with a layer of ghost cells around. */
public class Heat {
    static final int CELLS = 25;
    static final int STEPS = 50;
    static final double RATE = 0.125;

    public static void main(String[] args) {
        try (Communicator world = Jccl.init()) {
            Grid grid = Grid.of(world.size(), new int[3], new boolean[3]);
            int[] shape = new int[3];
            long[] first = new long[3];
            for (int axis = 0; axis < 3; axis++) {
                Blocks shares = Blocks.even(CELLS, grid.dims()[axis]);
                int place = grid.coordinates(world.rank())[axis];
                shape[axis] = (int) shares.count(place) + 2;
                first[axis] = shares.offset(place);
            }
            int row = shape[2];
            int layer = shape[1] * row;
            double[] heat = new double[shape[0] * layer];
            double[] next = new double[heat.length];
            forEachCell(
                    shape, (x, y, z, at) -> heat[at] = wave(first[0] + x) * wave(first[1] + y) * wave(first[2] + z));

            try (Prepared halo = world.prepareHalo(grid, Span.of(heat), shape, 1, Stencil.STAR)) {
                for (int step = 0; step < STEPS; step++) {
                    halo.start().await();
                    forEachCell(shape, (x, y, z, at) -> {
                        double around = heat[at - 1]
                                + heat[at + 1]
                                + heat[at - row]
                                + heat[at + row]
                                + heat[at - layer]
                                + heat[at + layer];
                        next[at] = heat[at] + RATE * (around - 6 * heat[at]);
                    });
                    Span.of(next).copyTo(Span.of(heat));
                }
            }
            double peak = world.allReduce(java.util.Arrays.stream(heat).max().orElseThrow(), ReduceOp.MAX);
            if (world.rank() == 0) {
                System.out.println("peak " + peak);
            }
        }
    }

    interface Cell {
        void visit(int x, int y, int z, int index);
    }

    static void forEachCell(int[] shape, Cell cell) {
        for (int x = 1; x < shape[0] - 1; x++) {
            for (int y = 1; y < shape[1] - 1; y++) {
                for (int z = 1; z < shape[2] - 1; z++) {
                    cell.visit(x, y, z, (x * shape[1] + y) * shape[2] + z);
                }
            }
        }
    }

    static double wave(long cell) {
        return Math.sin(Math.PI * cell / (CELLS + 1));
    }
}
