package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The kinds of memory that a span can view. Each is cut from something larger, at an odd place where it can be. */
public enum Memory {
    /** An array of the elements' own type. */
    ARRAY,
    ARRAY_OF_LONGS,
    HEAP_BUFFER,
    DIRECT_BUFFER,
    SHARED_ARENA,
    CONFINED_ARENA,
    /** From {@code allocate}, if this thread has a pool. */
    ALLOCATED;

    private static final ThreadLocal<MemorySegment> POOL = new ThreadLocal<>();

    private static final ThreadLocal<Boolean> SECOND_HALF = ThreadLocal.withInitial(() -> false);
    private static final int MARGIN_BYTES = 24;
    private static final byte MARGIN = 0x5A;

    /** A span with known bytes on both sides. */
    public record Guarded(Span span, MemorySegment whole, long offsetBytes) {
        public void assertMarginsIntact() {
            long end = offsetBytes + span.segment().byteSize();
            assertThat(whole.asSlice(0, offsetBytes).toArray(ValueLayout.JAVA_BYTE))
                    .containsOnly(MARGIN);
            assertThat(whole.asSlice(end).toArray(ValueLayout.JAVA_BYTE)).containsOnly(MARGIN);
        }
    }

    /** Collective, so it is done once: each rank can then choose such memory on its own. */
    public static void allocatePool(Communicator world, int bytes) {
        POOL.set(world.allocate(Arena.ofAuto(), DataType.INT8, 2L * bytes + world.rank())
                .segment());
    }

    /** The arena to pass to {@link #holding}. */
    @SuppressWarnings("MustBeClosedChecker") // The caller closes it.
    public Arena newArena() {
        return this == CONFINED_ARENA ? Arena.ofConfined() : Arena.ofShared();
    }

    public Guarded holding(byte[] content, DataType type, Arena arena) {
        int bytes = content.length + 2 * MARGIN_BYTES;
        int offset = this == ARRAY || this == ARRAY_OF_LONGS ? MARGIN_BYTES : MARGIN_BYTES - 3;
        Span whole = switch (this) {
            case ARRAY -> arrayOf(type, Math.ceilDiv(bytes, type.byteSize())).as(DataType.INT8);
            case ARRAY_OF_LONGS ->
                Span.of(new long[Math.ceilDiv(bytes, Long.BYTES)]).as(DataType.INT8);
            case HEAP_BUFFER -> Span.of(ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder()));
            case DIRECT_BUFFER -> Span.of(ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder()));
            case ALLOCATED -> Span.of(fromPool(bytes, arena), DataType.INT8);
            case SHARED_ARENA, CONFINED_ARENA -> Span.of(arena.allocate(bytes), DataType.INT8);
        };
        whole.segment().fill(MARGIN);
        Span span = whole.slice(offset, content.length).as(type);
        span.segment().copyFrom(MemorySegment.ofArray(content));
        return new Guarded(span, whole.segment(), offset);
    }

    // A call has at most two spans, so the pool's halves take turns.
    private static MemorySegment fromPool(int bytes, Arena arena) {
        MemorySegment pool = POOL.get();
        if (pool == null || bytes > pool.byteSize() / 2) {
            return arena.allocate(bytes);
        }
        SECOND_HALF.set(!SECOND_HALF.get());
        return pool.asSlice(SECOND_HALF.get() ? pool.byteSize() / 2 : 0, bytes);
    }

    static Span arrayOf(DataType type, int count) {
        return switch (type.byteSize()) {
            case 1 -> Span.of(new byte[count]);
            case 2 -> Span.of(new short[count]);
            case 4 -> type == DataType.FLOAT32 ? Span.of(new float[count]) : Span.of(new int[count]);
            default -> type == DataType.FLOAT64 ? Span.of(new double[count]) : Span.of(new long[count]);
        };
    }
}
