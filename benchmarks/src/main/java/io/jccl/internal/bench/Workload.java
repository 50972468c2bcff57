package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One pattern, bound to its memory.
 *
 * @param fill writes this value into every element of the input, on both sides
 * @param isRight whether jccl's result is right, after one iteration on inputs of the rank's number plus one
 * @param lateNanos how long rank 0 computes before each batch. The time is then its own, from its arrival
 * @param hand the same work over jccl, packed by hand; null where there is nothing to pack
 */
record Workload(
        Runnable jccl,
        Function<PatternPeer, Runnable> mpi,
        IntConsumer fill,
        BooleanSupplier isRight,
        long lateNanos,
        @Nullable Runnable hand) {
    Workload(Runnable jccl, Function<PatternPeer, Runnable> mpi, IntConsumer fill, BooleanSupplier isRight) {
        this(jccl, mpi, fill, isRight, 0, null);
    }

    Workload byHand(Runnable packed) {
        return new Workload(jccl, mpi, fill, isRight, lateNanos, packed);
    }

    static Span memory(Arena arena, DataType type, long count) {
        return Span.of(arena.allocate(count * type.byteSize(), 4096), type);
    }

    /** The sum of the inputs that results are checked on. */
    static int sumOfInputs(Communicator world) {
        return world.size() * (world.size() + 1) / 2;
    }

    static void fill(Span span, double value) {
        MemorySegment memory = span.segment();
        memory.copyFrom(element(span.type(), value));
        for (long filled = span.type().byteSize(); filled < memory.byteSize(); filled *= 2) {
            MemorySegment.copy(memory, 0, memory, filled, Math.min(filled, memory.byteSize() - filled));
        }
    }

    static boolean holds(Span span, double value) {
        Span expected = Span.of(new byte[(int) span.segment().byteSize()]).as(span.type());
        fill(expected, value);
        return span.segment().mismatch(expected.segment()) < 0;
    }

    private static MemorySegment element(DataType type, double value) {
        int floatBits = Float.floatToIntBits((float) value);
        return switch (type) {
            case INT32 -> MemorySegment.ofArray(new int[] {(int) value});
            case FLOAT32 -> MemorySegment.ofArray(new int[] {floatBits});
            case BFLOAT16 ->
                MemorySegment.ofArray(new short[] {(short) ((floatBits + 0x7FFF + (floatBits >> 16 & 1)) >> 16)});
            default -> MemorySegment.ofArray(new double[] {value});
        };
    }
}
