package io.jccl.internal.bench.reproduce;

import io.jccl.internal.bench.Stats;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.DoubleStream;

/** Prints, for each of the sizes, the GB/s at which one core copies between two off-heap buffers. */
public final class Memcpy {
    private static final int BATCHES = 21;
    private static final long BATCH_BYTES = 64L << 20;
    private static final long MOST_COPIES = 200_000;

    private Memcpy() {}

    public static void main(String[] args) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment from =
                    arena.allocate(PublishedSize.ALL.getLast().bytes(), 64).fill((byte) 1);
            MemorySegment to = arena.allocate(from.byteSize(), 64);
            // Once through for the JIT.
            PublishedSize.ALL.forEach(size -> gbPerS(from, to, size.bytes()));
            PublishedSize.ALL.forEach(size -> System.out.println(gbPerS(from, to, size.bytes())));
        }
    }

    private static double gbPerS(MemorySegment from, MemorySegment to, long bytes) {
        return Stats.median(DoubleStream.generate(() -> batch(from, to, bytes)).limit(BATCHES));
    }

    private static double batch(MemorySegment from, MemorySegment to, long bytes) {
        long copies = Math.clamp(BATCH_BYTES / bytes, 1, MOST_COPIES);
        long startNanos = System.nanoTime();
        for (long copy = 0; copy < copies; copy++) {
            MemorySegment.copy(from, 0, to, 0, bytes);
        }
        return (double) (copies * bytes) / (double) (System.nanoTime() - startNanos);
    }
}
