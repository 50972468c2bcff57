package io.jccl.internal.connection.shm;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the slot memory that a process's communicators keep between calls. Over the budget, the communicators that
 * have held slots longest release their pages if they are idle. The budget grows whenever released pages are needed
 * again.
 */
final class SlotBudget {
    private static final long FIRST_BYTES = 8 << 20;
    private static final long MAX_BYTES = 64 << 20;

    /** Bounds the search for an idle communicator, since all of them may be busy. */
    private static final int MAX_ASKED_AT_ONCE = 4;

    private final SequencedMap<ShmArena, Long> bytesByArena = new LinkedHashMap<>();
    private long heldBytes;
    private long budgetBytes = FIRST_BYTES;

    /**
     * Counts slots that are about to get pages, and asks other communicators to release theirs if need be. The caller
     * may hold its own communicator's lock, so their locks are only tried: waiting could deadlock.
     */
    void take(ShmArena taker, long bytes, boolean hadThemBefore) {
        count(taker, bytes, hadThemBefore);
        for (int asked = 0; asked < MAX_ASKED_AT_ONCE; asked++) {
            ShmArena oldest = nextToAsk();
            if (oldest != null && oldest.releaseIfIdle != null && !oldest.equals(taker)) {
                oldest.releaseIfIdle.run();
            }
        }
    }

    synchronized void giveBack(ShmArena arena, long bytes) {
        long own = bytesByArena.getOrDefault(arena, 0L);
        heldBytes -= Math.min(own, bytes);
        if (bytes >= own) {
            bytesByArena.remove(arena);
        } else {
            bytesByArena.put(arena, own - bytes);
        }
    }

    private synchronized void count(ShmArena taker, long bytes, boolean hadThemBefore) {
        bytesByArena.putLast(taker, bytesByArena.getOrDefault(taker, 0L) + bytes);
        heldBytes += bytes;
        budgetBytes = Math.min(MAX_BYTES, budgetBytes + (hadThemBefore ? bytes : 0));
    }

    private synchronized @Nullable ShmArena nextToAsk() {
        Map.Entry<ShmArena, Long> oldest = heldBytes > budgetBytes ? bytesByArena.firstEntry() : null;
        if (oldest == null) {
            return null;
        }
        bytesByArena.putLast(oldest.getKey(), oldest.getValue());
        return oldest.getKey();
    }
}
