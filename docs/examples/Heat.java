import io.jccl.Jccl;
import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.Grid;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.api.Stencil;
import io.jccl.array.Npy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The heat equation in a cube whose walls are held at zero. Each rank has a box of it, with a layer of ghost cells around.
 *
 * <p>The arguments are {@code [STEPS [FOLDER]]}. With a folder, it saves checkpoints there and restarts from the latest,
 * on any number of ranks.
 */
public class Heat {
    static final int CELLS = 25;
    static final int CHECKPOINT_STEPS = 10;
    static final double RATE = 0.125;

    public static void main(String[] args) {
        int steps = args.length > 0 ? Integer.parseInt(args[0]) : 50;
        Path folder = args.length > 1 ? Path.of(args[1]) : null;
        try (Communicator world = Jccl.init()) {
            Grid grid = Grid.of(world.size(), new int[3], new boolean[3]);
            Box mine = grid.box(world.rank(), CELLS, CELLS, CELLS);
            long[] first = mine.from();
            int[] extent =
                    Arrays.stream(mine.extent()).mapToInt(Math::toIntExact).toArray();
            int[] shape = Arrays.stream(extent).map(length -> length + 2).toArray();
            int row = shape[2];
            int layer = shape[1] * row;
            double[] heat = new double[shape[0] * layer];
            double[] next = new double[heat.length];
            forEachCell(
                    shape, (x, y, z, at) -> heat[at] = wave(first[0] + x) * wave(first[1] + y) * wave(first[2] + z));

            Span interior = Span.of(heat).box(shape, new int[] {1, 1, 1}, extent);
            long done = folder == null ? 0 : world.broadcast(latestCheckpoint(folder, steps), 0);
            if (done > 0) {
                Npy.load(world, checkpoint(folder, done), interior, mine);
            }

            try (Prepared halo = world.prepareHalo(grid, Span.of(heat), shape, 1, Stencil.STAR)) {
                for (long step = done + 1; step <= steps; step++) {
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
                    if (folder != null && step % CHECKPOINT_STEPS == 0) {
                        Npy.save(world, checkpoint(folder, step), interior, mine);
                    }
                }
            }
            double peak = world.allReduce(Arrays.stream(heat).max().orElseThrow(), ReduceOp.MAX);
            if (world.rank() == 0) {
                System.out.println("started from step " + done);
                System.out.println("peak " + peak);
            }
        }
    }

    static Path checkpoint(Path folder, long step) {
        return folder.resolve("heat-" + step + ".npy");
    }

    /** A save that was cut short leaves no file of that name, so any that exists is whole. */
    static long latestCheckpoint(Path folder, long steps) {
        long step = steps - steps % CHECKPOINT_STEPS;
        while (step > 0 && !Files.exists(checkpoint(folder, step))) {
            step -= CHECKPOINT_STEPS;
        }
        return step;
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
