package io.jccl.internal.connection.shm;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that one communicator has taken from its rank's shared heap. They are freed together, once no peer can be
 * reading them.
 */
public final class ShmArena {
    /** Calls {@link #releasePages} if the communicator is idle, and never blocks. Any thread may run it. */
    public @Nullable Runnable releaseIfIdle;

    private final HostMemory host;
    private final Map<Integer, SlotPool> slotsByLane = new HashMap<>();
    private final Map<Long, Long> bytesByOffset = new HashMap<>();

    public ShmArena(HostMemory host) {
        this.host = host;
    }

    HeapMapping heap() {
        return host.ownHeap();
    }

    /** The longest payload that goes in a FIFO right behind its header. */
    public int inlineBytes() {
        return host.inlineBytes();
    }

    public int fifoBytes() {
        return host.fifoBytes();
    }

    public synchronized SlotPool slots(int lane) {
        SlotPool slots = slotsByLane.get(lane);
        if (slots == null) {
            slots = new SlotPool(host);
            slotsByLane.put(lane, slots);
        }
        return slots;
    }

    /** Returns an offset in the heap, or {@link SharedHeap#NO_ROOM}. */
    public synchronized long allocate(long bytes, boolean zeroed) {
        long offset = host.borrow(bytes, zeroed);
        if (offset != SharedHeap.NO_ROOM) {
            adopt(offset, bytes);
        }
        return offset;
    }

    /** Takes over a block that was borrowed before the communicator existed. */
    public synchronized void adopt(long offset, long bytes) {
        bytesByOffset.put(offset, bytes);
    }

    /** Returns to the system the slot pages of every lane that has no slot in flight. */
    public synchronized void releasePages() {
        for (SlotPool slots : slotsByLane.values()) {
            host.slotBudget().giveBack(this, slots.releasePages());
        }
    }

    public synchronized void free() {
        if (!slotsByLane.isEmpty()) {
            host.slotBudget().giveBack(this, Long.MAX_VALUE);
        }
        for (Map.Entry<Long, Long> block : bytesByOffset.entrySet()) {
            host.giveBack(block.getKey(), block.getValue());
        }
        bytesByOffset.clear();
    }

    int slotsForEachConnection() {
        return host.slotsForEachConnection();
    }
}
