package io.jccl.support;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.memory.Staging;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A program for {@code mpirun}: prints how much memory the process gains, beyond its buffers, from large calls. */
public final class Footprint {
    private Footprint() {}

    public static void main(String[] arguments) throws IOException {
        try (Communicator world = Jccl.init()) {
            float[] array = new float[160 << 20];
            Arrays.fill(array, 1);
            Span heap = Span.of(array);
            Span offHeap = Span.of(Arena.global().allocate(640 << 20).copyFrom(heap.segment()), DataType.FLOAT32);
            long sharedBefore = sharedBytes();
            for (long mebibytes : List.of(64L, 640L)) {
                for (Span whole : List.of(heap, offHeap)) {
                    Span data = whole.slice(0, mebibytes << 18);
                    world.allReduce(data, ReduceOp.MAX);
                    world.allToAll(data, data);
                    world.allReduce(data.as(DataType.BFLOAT16).slice(0, 4 << 20), ReduceOp.MAX);
                }
                System.out.println("held " + (Staging.heldBytes() + sharedBytes() - sharedBefore));
            }
        }
    }

    public static long sharedBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("RssShmem"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    /** The live heap, the staging and the shared memory. */
    public static long allBytes() throws IOException {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() + Staging.heldBytes() + sharedBytes();
    }
}
