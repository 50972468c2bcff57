package io.jccl.internal.bench;

import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Grid;
import io.jccl.api.Span;
import io.jccl.array.Npy;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** A checkpoint of 256³ doubles in 3-D boxes. Its files are in the working directory, which hosts usually share. */
final class FilePatterns {
    private static final long SIDE = 256;

    private FilePatterns() {}

    static Workload save(Communicator world, Arena arena) {
        Box box = boxOf(world);
        Span data = Workload.memory(arena, DataType.FLOAT64, box.count());
        Path file = scratchFile(world, "saved.npy");
        Path mpiFile = scratchFile(world, "saved.raw");
        Npy.save(world, file, data, box);
        return new Workload(
                () -> Npy.save(world, file, data, box),
                peer -> peer.writeAll(mpiFile, data, box),
                value -> Workload.fill(data, value),
                () -> {
                    Npy.load(world, file, data, box);
                    return Workload.holds(data, world.rank() + 1);
                });
    }

    static Workload load(Communicator world, Arena arena) {
        Box box = boxOf(world);
        Span data = Workload.memory(arena, DataType.FLOAT64, box.count());
        Path file = scratchFile(world, "loaded.npy");
        Workload.fill(data, world.rank() + 1);
        Npy.save(world, file, data, box);
        long headerBytes = file.toFile().length() - SIDE * SIDE * SIDE * Double.BYTES;
        return new Workload(
                () -> Npy.load(world, file, data, box),
                peer -> peer.readAll(file, headerBytes, data, box),
                _ -> Workload.fill(data, 0),
                () -> Workload.holds(data, world.rank() + 1));
    }

    private static Box boxOf(Communicator world) {
        return Grid.of(world.size(), new int[3], new boolean[3]).box(world.rank(), SIDE, SIDE, SIDE);
    }

    private static Path scratchFile(Communicator world, String ending) {
        Path file =
                Path.of("jccl-bench-" + world.broadcast(ProcessHandle.current().pid(), 0) + "-" + ending);
        if (world.rank() == 0) {
            file.toFile().deleteOnExit();
        }
        return file;
    }
}
