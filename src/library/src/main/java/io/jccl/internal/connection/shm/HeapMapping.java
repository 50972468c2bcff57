package io.jccl.internal.connection.shm;

import io.jccl.internal.memory.Downcalls;
import io.jccl.internal.memory.RawMemory;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * One rank's shared heap, as this process sees it. The file is mapped on demand, in extents that double in size, so
 * address space follows use. Mappings last as long as the process, so an address in one cannot vanish.
 */
public final class HeapMapping {
    static final int EXTENTS = 18;
    static final long NOT_IN_HEAP = -1;

    private static final int FIRST_EXTENT_SHIFT = 22;
    private static final int MADV_REMOVE = 9;
    private static final int MADV_DONTDUMP = 16;

    /** Extents from this size are left out of core dumps, which would fill in the sparse file's holes. */
    private static final long MIN_UNDUMPED_BYTES = 16 << 20;

    final HeapFile file;
    private final long[] addresses = new long[EXTENTS];

    HeapMapping(HeapFile file) {
        this.file = file;
    }

    static int extentOf(long offset) {
        return Long.SIZE - Long.numberOfLeadingZeros(offset >>> FIRST_EXTENT_SHIFT);
    }

    static long startOf(int extent) {
        return extent == 0 ? 0 : 1L << (FIRST_EXTENT_SHIFT + extent - 1);
    }

    static long bytesOf(int extent) {
        return startOf(extent + 1) - startOf(extent);
    }

    /** The address of a heap offset. It maps the offset's extent if need be, and throws if that fails. */
    public long address(long offset) {
        int extent = extentOf(offset);
        long base = addresses[extent];
        return (base != 0 ? base : map(extent)) + offset - startOf(extent);
    }

    /** The heap offset of an address, or {@link #NOT_IN_HEAP} if it is in no mapped extent. */
    long offsetOf(long address) {
        for (int extent = 0; extent < EXTENTS; extent++) {
            long into = address - addresses[extent];
            if (addresses[extent] != 0 && into >= 0 && into < bytesOf(extent)) {
                return startOf(extent) + into;
            }
        }
        return NOT_IN_HEAP;
    }

    /**
     * Returns pages to the system with {@code madvise}, the one way that RDMA registration caches notice. A failure
     * only wastes the pages.
     */
    void removePages(long offset, long bytes) {
        Downcalls.call(Downcalls.function("madvise"), address(offset), bytes, MADV_REMOVE);
    }

    /**
     * A block as a direct buffer. As with {@link Staging#words}, a buffer is fast long before the JIT has compiled
     * segment access.
     */
    public LongBuffer words(long offset, int bytes) {
        return RawMemory.ALL
                .asSlice(address(offset), bytes)
                .asByteBuffer()
                .order(ByteOrder.nativeOrder())
                .asLongBuffer();
    }

    private synchronized long map(int extent) {
        if (addresses[extent] == 0) {
            addresses[extent] =
                    file.map(startOf(extent), bytesOf(extent), Arena.global()).address();
            if (bytesOf(extent) >= MIN_UNDUMPED_BYTES) {
                Downcalls.call(Downcalls.function("madvise"), addresses[extent], bytesOf(extent), MADV_DONTDUMP);
            }
        }
        return addresses[extent];
    }
}
