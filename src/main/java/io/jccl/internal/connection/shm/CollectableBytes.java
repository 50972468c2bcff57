package io.jccl.internal.connection.shm;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts the shared memory that only the garbage collector frees. It feels no pressure from that, so it is called when the
 * count has doubled, as the JDK calls it for direct buffers.
 */
final class CollectableBytes {
    private static final long FIRST_LIMIT_BYTES = 128 << 20;
    private static final long CLEANER_PAUSE_NANOS = 10_000_000;
    private static final AtomicLong HELD = new AtomicLong();

    private static long limitBytes = FIRST_LIMIT_BYTES;

    private CollectableBytes() {}

    static synchronized void makeRoomFor(long bytes) {
        if (HELD.get() > 0 && HELD.get() + bytes > limitBytes) {
            System.gc();
            // Another thread frees what the collector has found.
            for (long before = Long.MAX_VALUE; HELD.get() < before; LockSupport.parkNanos(CLEANER_PAUSE_NANOS)) {
                before = HELD.get();
            }
            limitBytes = Math.max(FIRST_LIMIT_BYTES, 2 * (HELD.get() + bytes));
        }
    }

    static void add(long bytes) {
        HELD.addAndGet(bytes);
    }
}
