package io.jccl.internal.connection.shm;

import java.util.ArrayList;
import java.util.List;

/**
 * The idle slots of one lane of one rank, for the {@code simple} protocol.
 *
 * <p>A slot changes hands with its message: the receiver keeps it for its own next send, and gives the sender its
 * longest-idle one in return. A core that has just read a slot owns its cache lines, so writing there is local, where
 * writing a slot that another core last read must first take every line back. That makes exchanges 2 to 4 times as fast.
 *
 * <p>A connection that sends in slots holds a share of the pool: as many slots as it may have in flight, so that no
 * connection can starve another. The number of shares is bounded however many peers there are, and an idle share passes
 * to a connection that needs one.
 */
final class SlotPool {
    static final int SLOT_BYTES = 32 << 10;
    static final int MAX_IN_FLIGHT = 16;

    private static final int MAX_SHARES = 8;
    private static final int OWNER_SHIFT = 40;

    /** A connection that holds a share. */
    interface Holder {
        /** Gives up the share if no slot is in flight, and returns whether it did. */
        boolean releaseShare();
    }

    /** The holders, oldest first. */
    private final List<Holder> holders = new ArrayList<>();

    private boolean heapIsFull;

    /** How many shares the pool's slots amount to. */
    private int shares;

    private boolean pagesReleased;

    private final HostMemory host;

    /** A ring of the idle slots, from the coldest, which has been idle longest, to the warmest, which was read last. */
    private long[] idle = new long[MAX_IN_FLIGHT];

    private int coldest;
    private int count;
    private int total;

    SlotPool(HostMemory host) {
        this.host = host;
    }

    /** A slot's name: its owner's index and its offset in that owner's heap. Every rank of the host can resolve it. */
    long nameOf(long offset) {
        return (long) host.ownIndex() << OWNER_SHIFT | offset;
    }

    long address(long name) {
        return heapOf(name).address(offsetOf(name));
    }

    /** Finds the claimant a share: a free one, a new one or an idle holder's. Returns false if there is none. */
    boolean claimShare(Holder claimant, ShmArena memory) {
        if (pagesReleased && !reservePages(memory)) {
            return false;
        } else if (holders.size() < shares || (shares < MAX_SHARES && !heapIsFull && addShare(memory))) {
            return holders.add(claimant);
        }
        for (int i = 0; i < holders.size(); i++) {
            if (holders.get(i).releaseShare()) {
                holders.remove(i);
                return holders.add(claimant);
            }
        }
        return false;
    }

    /**
     * Returns the slots' pages to the system, whichever rank's heap they are in, unless a slot is in flight. Returns
     * the bytes released.
     */
    long releasePages() {
        holders.removeIf(Holder::releaseShare);
        if (pagesReleased || !holders.isEmpty() || SharedHeap.PAGE_BYTES > SLOT_BYTES) {
            return 0;
        }
        pagesReleased = true;
        for (int i = 0; i < count; i++) {
            long name = idle[wrap(coldest + i)];
            heapOf(name).removePages(offsetOf(name), SLOT_BYTES);
        }
        return (long) count * SLOT_BYTES;
    }

    private boolean reservePages(ShmArena memory) {
        long bytes = (long) count * SLOT_BYTES;
        boolean reserved = host.hasRoomToReserve(bytes);
        for (int i = 0; reserved && i < count; i++) {
            long name = idle[wrap(coldest + i)];
            reserved = heapOf(name).file.reserve(offsetOf(name), SLOT_BYTES);
        }
        if (reserved) {
            pagesReleased = false;
            host.slotBudget().take(memory, bytes, true);
        }
        return reserved;
    }

    private boolean addShare(ShmArena memory) {
        int slots = memory.slotsForEachConnection();
        long bytes = (long) slots * SLOT_BYTES;
        long offset = memory.allocate(bytes, false);
        // A reused block may lack pages that an earlier pool released, so they are reserved again.
        heapIsFull = offset == SharedHeap.NO_ROOM || !host.ownHeap().file.reserve(offset, bytes);
        if (!heapIsFull) {
            shares++;
            add(offset, slots);
            host.slotBudget().take(memory, bytes, false);
        }
        return !heapIsFull;
    }

    void add(long firstOffset, int slots) {
        total += slots;
        long[] larger = new long[2 * Integer.highestOneBit(total + 1)];
        for (int i = 0; i < count; i++) {
            larger[i] = idle[wrap(coldest + i)];
        }
        idle = larger;
        coldest = 0;
        for (int i = 0; i < slots; i++) {
            putCold(nameOf(firstOffset + (long) i * SLOT_BYTES));
        }
    }

    long warmest() {
        return idle[wrap(coldest + count - 1)];
    }

    void takeWarmest() {
        count--;
    }

    void putCold(long name) {
        coldest = wrap(coldest - 1);
        idle[coldest] = name;
        count++;
    }

    /**
     * Keeps a slot that has just been read, as it is in this core's cache, and returns the coldest one for the sender.
     */
    long trade(long justRead) {
        if (pagesReleased) {
            return justRead;
        }
        idle[wrap(coldest + count)] = justRead;
        long given = idle[coldest];
        coldest = wrap(coldest + 1);
        return given;
    }

    private int wrap(int index) {
        return index & (idle.length - 1);
    }

    private HeapMapping heapOf(long name) {
        return host.heap((int) (name >>> OWNER_SHIFT));
    }

    private static long offsetOf(long name) {
        return name & ((1L << OWNER_SHIFT) - 1);
    }
}
