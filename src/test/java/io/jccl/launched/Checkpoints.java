package io.jccl.launched;

import io.jccl.Jccl;
import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.Grid;
import io.jccl.api.Span;
import io.jccl.array.Npy;
import java.io.File;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Stream;

/** Saves that go wrong, and one that is huge. The arguments are the scenario and a folder. */
public final class Checkpoints {
    private static final int ROW = 1024;

    private Checkpoints() {}

    public static void main(String[] args) {
        Path file = Path.of(args[1], "a.npy");
        File folder = new File(args[1]);
        try (Communicator world = Jccl.init()) {
            switch (args[0]) {
                case "full" -> {
                    save(world, file, 8);
                    try {
                        save(world, file, 2048);
                    } catch (UncheckedIOException full) {
                        System.out.println("refused " + full.getMessage());
                    }
                }
                case "killed" -> {
                    save(world, file, 8);
                    if (world.rank() == 0) {
                        Thread.ofPlatform().daemon().start(() -> haltOnceADraftGrows(folder));
                    }
                    save(world, file, 1 << 17);
                }
                default -> save(world, file, Integer.parseInt(args[0]));
            }
            long rows = Npy.shape(file)[0];
            long[] lastRow = new long[ROW * world.size()];
            long[] shape = {rows, lastRow.length};
            Npy.load(world, file, Span.of(lastRow), Box.of(shape, new long[] {rows - 1, 0}, new long[] {1, shape[1]}));
            System.out.println("kept " + rows + " rows, sum "
                    + Arrays.stream(lastRow).sum() + ", in " + Arrays.toString(folder.list()));
        }
    }

    /** Each rank has a band of columns, whose elements are its number plus one. */
    private static void save(Communicator world, Path file, int rows) {
        long[] row = new long[ROW];
        Arrays.fill(row, world.rank() + 1);
        Grid bands = Grid.of(world.size(), new int[] {1, 0}, new boolean[2]);
        Box mine = bands.box(world.rank(), rows, (long) ROW * world.size());
        Npy.save(world, file, Span.concat(Collections.nCopies(rows, Span.of(row))), mine);
    }

    private static void haltOnceADraftGrows(File folder) {
        while (Stream.of(folder.listFiles()).noneMatch(file -> file.isHidden() && file.length() > 0)) {
            Thread.onSpinWait();
        }
        Runtime.getRuntime().halt(9);
    }
}
