package io.jccl.internal.connection.shm;

import java.util.ArrayList;
import java.util.List;

/**
 * The idle slots of one lane of one rank, for the {@code simple} protocol.
 *
 * <p>A slot changes hands with its message: the receiver keeps it for its own next send, and gives the sender its
 * longest-idle one in return. A core that has just read a slot owns its cache lines, so writing there is local, where
 * writing a slot that another core last read must first take every line back. Exchanges run 2 to 4 times faster so.
 *
 * <p>A connection that sends in slots holds a share: as many as it may have in flight, so none can starve another. There
 * are only so many shares, however many peers there are, and one that is idle goes to whoever needs it.
 */
final class SlotPool {
    static final int SLOT_BYTES = 32 << 10;
    static final int MAX_IN_FLIGHT = 16;

    private static final int MAX_SHARES = 8;
    private static final int OWNER_SHIFT = 40;

    /** What holds a share. */
    interface Holder {
        /** Gives it up if it has no slot in flight, and returns whether it did. */
        boolean yieldShare();
    }

    /** The one that has had its share longest comes first. */
    private final List<Holder> holders = new ArrayList<>();

    private boolean heapIsFull;

    /** How many shares its slots make, and whether their pages have been given back. */
    private int shares;

    private boolean resting;

    private final HostMemory host;

    /** A ring of slots, from the longest idle to the one read last. */
    private long[] idle = new long[MAX_IN_FLIGHT];

    private int coldest;
    private int count;
    private int total;

    SlotPool(HostMemory host) {
        this.host = host;
    }

    /** A name for a place in this rank's heap, which every rank of the host understands. */
    long nameOf(long offset) {
        return (long) host.ownIndex() << OWNER_SHIFT | offset;
    }

    long address(long name) {
        return heapOf(name).address(offsetOf(name));
    }

    /** Returns whether it got a share. */
    boolean claimShare(Holder claimant, ShmArena memory) {
        if (resting && !wake(memory)) {
            return false;
        } else if (holders.size() < shares || (shares < MAX_SHARES && !heapIsFull && addShare(memory))) {
            return holders.add(claimant);
        }
        for (int i = 0; i < holders.size(); i++) {
            if (holders.get(i).yieldShare()) {
                holders.remove(i);
                return holders.add(claimant);
            }
        }
        return false;
    }

    /** Gives back the pages of its slots, whoever's heap they lie in, unless one is in flight. Returns how many bytes. */
    long rest() {
        holders.removeIf(Holder::yieldShare);
        if (resting || !holders.isEmpty() || SharedHeap.PAGE_BYTES > SLOT_BYTES) {
            return 0;
        }
        resting = true;
        for (int i = 0; i < count; i++) {
            long name = idle[wrap(coldest + i)];
            heapOf(name).removePages(offsetOf(name), SLOT_BYTES);
        }
        return (long) count * SLOT_BYTES;
    }

    private boolean wake(ShmArena memory) {
        long bytes = (long) count * SLOT_BYTES;
        boolean reserved = host.hasRoomToReserve(bytes);
        for (int i = 0; reserved && i < count; i++) {
            long name = idle[wrap(coldest + i)];
            reserved = heapOf(name).file.reserve(offsetOf(name), SLOT_BYTES);
        }
        if (reserved) {
            resting = false;
            host.slotBudget().take(memory, bytes, true);
        }
        return reserved;
    }

    private boolean addShare(ShmArena memory) {
        int slots = memory.slotsForEachConnection();
        long bytes = (long) slots * SLOT_BYTES;
        long offset = memory.allocate(bytes, false);
        // A block that was used before may have lost pages to a pool that rested.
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

    /** Keeps a slot that has just been read, and returns the one to give back. */
    long trade(long justRead) {
        if (resting) {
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
