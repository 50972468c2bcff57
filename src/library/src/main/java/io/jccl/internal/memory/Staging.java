package io.jccl.internal.memory;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block of the library's own native memory, on loan from a process-wide pool. Sizes that the pool keeps are powers of two. */
public final class Staging {
    private static final int SMALLEST_BYTES = 256;
    private static final int MAX_BUFFER_BYTES = 64 << 10;
    private static final long MAX_POOLED_BYTES = 16 << 20;

    private static final @Nullable Staging[] FREE_BY_SIZE = new Staging[Long.SIZE];
    private static final List<Object> ABANDONED = new ArrayList<>();
    private static long pooledBytes;
    private static long heldBytes;

    /** A small block is a direct buffer, which the collector frees. A larger one has an arena. */
    private final @Nullable LongBuffer words;

    private final @Nullable Arena arena;
    private final long address;
    private final long bytes;
    private @Nullable Staging nextFree;

    @SuppressWarnings("MustBeClosedChecker") // The pool closes the arena when it drops the block.
    private Staging(long bytes) {
        if (bytes <= MAX_BUFFER_BYTES) {
            ByteBuffer buffer = ByteBuffer.allocateDirect((int) bytes + RawMemory.CACHE_LINE_BYTES)
                    .alignedSlice(RawMemory.CACHE_LINE_BYTES);
            this.words = buffer.order(ByteOrder.nativeOrder()).asLongBuffer();
            this.arena = null;
            this.address = MemorySegment.ofBuffer(buffer).address();
        } else {
            this.words = null;
            this.arena = Arena.ofShared();
            this.address = arena.allocate(bytes, RawMemory.CACHE_LINE_BYTES).address();
        }
        this.bytes = bytes;
    }

    /** Lends a block of at least {@code minBytes}, aligned to a cache line, with whatever it last held. */
    public static synchronized Staging borrow(long minBytes) {
        int sizeClass = sizeClass(minBytes);
        Staging block = FREE_BY_SIZE[sizeClass];
        if (block == null) {
            block = new Staging(minBytes > MAX_POOLED_BYTES ? minBytes : 1L << sizeClass);
            heldBytes += block.bytes;
        } else {
            FREE_BY_SIZE[sizeClass] = block.nextFree;
            pooledBytes -= block.bytes;
        }
        return block;
    }

    /** Returns {@code block} if it is large enough, and otherwise trades it for one that is. */
    public static Staging atLeast(@Nullable Staging block, long minBytes) {
        if (block != null && block.bytes >= minBytes) {
            return block;
        }
        Staging larger = borrow(minBytes);
        giveBack(block);
        return larger;
    }

    public static void giveBack(@Nullable Staging block) {
        if (block != null) {
            pool(block);
        }
    }

    /** Keeps memory allocated for good, because MPI may yet read or write it. */
    public static synchronized void keepForever(@Nullable Object memory) {
        if (memory != null) {
            ABANDONED.add(memory);
        }
    }

    /** All staging that exists, lent or pooled. */
    public static synchronized long heldBytes() {
        return heldBytes;
    }

    public Region region() {
        return Region.ADDRESSES.slice(address, bytes);
    }

    /**
     * The block as words; only for blocks of up to 64 KiB. A direct buffer is ten times as fast as a segment in a cold
     * JVM, and as fast in a warm one.
     */
    public LongBuffer words() {
        return requireNonNull(words);
    }

    public long address() {
        return address;
    }

    public long bytes() {
        return bytes;
    }

    // The newest block is the likeliest to be wanted again, so older ones of other sizes make room for it.
    private static synchronized void pool(Staging block) {
        if (block.bytes > MAX_POOLED_BYTES) {
            block.free();
            return;
        }
        for (int size = FREE_BY_SIZE.length - 1; size >= 0 && pooledBytes + block.bytes > MAX_POOLED_BYTES; ) {
            Staging evicted = FREE_BY_SIZE[size];
            if (evicted == null) {
                size--;
            } else {
                FREE_BY_SIZE[size] = evicted.nextFree;
                pooledBytes -= evicted.bytes;
                evicted.free();
            }
        }
        int sizeClass = sizeClass(block.bytes);
        block.nextFree = FREE_BY_SIZE[sizeClass];
        FREE_BY_SIZE[sizeClass] = block;
        pooledBytes += block.bytes;
    }

    private void free() {
        heldBytes -= bytes;
        if (arena != null) {
            arena.close();
        }
    }

    private static int sizeClass(long bytes) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, SMALLEST_BYTES) - 1);
    }
}
