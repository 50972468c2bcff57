package io.jccl.internal.connection.shm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Blocks of the shared heap that closed communicators have left, kept so that new ones need no system call. */
final class BlockCache {
    private static final long MAX_CACHED_BYTES = 2 << 20;

    private final SharedHeap heap;
    private final Map<Long, Deque<Long>> offsetsByBytes = new HashMap<>();
    private long cachedBytes;

    BlockCache(SharedHeap heap) {
        this.heap = heap;
    }

    /** Returns the offset of a cached block, which is not zeroed, or {@link SharedHeap#NO_ROOM}. */
    synchronized long take(long bytes) {
        Deque<Long> offsets = offsetsByBytes.get(bytes);
        if (offsets == null || offsets.isEmpty()) {
            return SharedHeap.NO_ROOM;
        }
        cachedBytes -= heap.wholePages(bytes);
        return offsets.pop();
    }

    synchronized void giveBack(long offset, long bytes) {
        if (cachedBytes + heap.wholePages(bytes) > MAX_CACHED_BYTES) {
            heap.free(offset, bytes);
            return;
        }
        cachedBytes += heap.wholePages(bytes);
        offsetsByBytes.putIfAbsent(bytes, new ArrayDeque<>());
        requireNonNull(offsetsByBytes.get(bytes)).push(offset);
    }
}
