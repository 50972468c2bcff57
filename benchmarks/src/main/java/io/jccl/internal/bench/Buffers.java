package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The kinds of memory that {@code --buffers} names. */
public enum Buffers {
    OFFHEAP,
    HEAP,
    SHARED;

    static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;
    private static final int CACHE_LINE_BYTES = 64;

    public Span allocate(Communicator world, Arena arena, ElementType type, long count) {
        Span memory = switch (this) {
            case OFFHEAP -> direct(arena, type, count);
            case SHARED -> world.allocate(arena, type.dataType, count);
            case HEAP -> array(type, Math.toIntExact(count));
        };
        return memory.as(type.dataType).slice(0, count);
    }

    private static Span direct(Arena arena, ElementType type, long count) {
        long bytes = count * type.byteSize();
        long paddedBytes = bytes + 2 * CACHE_LINE_BYTES; // alignedSlice trims both ends
        if (paddedBytes > MAX_ARRAY_LENGTH) {
            return Span.of(arena.allocate(bytes, CACHE_LINE_BYTES), type.dataType);
        }
        return Span.of(ByteBuffer.allocateDirect((int) paddedBytes)
                .alignedSlice(CACHE_LINE_BYTES)
                .order(ByteOrder.nativeOrder()));
    }

    private static Span array(ElementType type, int length) {
        return switch (type) {
            case INT8, UINT8 -> Span.of(new byte[length]);
            case INT16, HALF, BFLOAT16 -> Span.of(new short[length]);
            case UINT16 -> Span.of(new char[length]);
            case INT32, UINT32 -> Span.of(new int[length]);
            case INT64, UINT64 -> Span.of(new long[length]);
            case FLOAT -> Span.of(new float[length]);
            case DOUBLE -> Span.of(new double[length]);
        };
    }

    @Override
    public String toString() {
        return Choices.spell(this);
    }
}
