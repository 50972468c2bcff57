package io.jccl.internal.memory;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The lists that one {@link RunTree} list is known not to overlap. Comparing two lists reads them both, and an exchange
 * with many peers compares the same pairs each time that it starts.
 *
 * <p>The younger of a pair keeps the answer, so that a long-lived list does not fill up with short-lived ones.
 */
final class ApartTrees {
    private static final int MAX_KNOWN = 4096;
    private static final AtomicLong IDS = new AtomicLong();
    private static final long[] NONE = {};

    private final long id = IDS.incrementAndGet();

    /** The ids of the older lists that this one is apart from, ascending. */
    private long[] ids = NONE;

    /** For each of {@code ids}, how far after this tree it started. */
    private long[] distancesBytes = NONE;

    private int size;

    /** Whether the trees were found apart when {@code other} started {@code distanceBytes} after this one. */
    boolean knows(ApartTrees other, long distanceBytes) {
        return other.id > id ? other.has(id, -distanceBytes) : has(other.id, distanceBytes);
    }

    void remember(ApartTrees other, long distanceBytes) {
        if (other.id > id) {
            other.put(id, -distanceBytes);
        } else {
            put(other.id, distanceBytes);
        }
    }

    private synchronized boolean has(long otherId, long distanceBytes) {
        int at = Arrays.binarySearch(ids, 0, size, otherId);
        return at >= 0 && distancesBytes[at] == distanceBytes;
    }

    private synchronized void put(long otherId, long distanceBytes) {
        if (size == MAX_KNOWN) {
            size = 0;
        } else if (size == ids.length) {
            ids = Arrays.copyOf(ids, Math.max(1, 2 * size));
            distancesBytes = Arrays.copyOf(distancesBytes, ids.length);
        }
        int at = Arrays.binarySearch(ids, 0, size, otherId);
        if (at < 0) {
            at = -at - 1;
            System.arraycopy(ids, at, ids, at + 1, size - at);
            System.arraycopy(distancesBytes, at, distancesBytes, at + 1, size - at);
            size++;
        }
        ids[at] = otherId;
        distancesBytes[at] = distanceBytes;
    }
}
