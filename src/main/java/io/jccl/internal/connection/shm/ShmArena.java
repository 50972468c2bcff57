package io.jccl.internal.connection.shm;

import java.util.HashMap;
import java.util.Map;

/** What one communicator takes from its rank's shared heap. It is freed together, once no peer can be reading it. */
public final class ShmArena {
    private final HostMemory host;
    private final SharedHeap heap;
    private final Map<Integer, SlotPool> slotsByLane = new HashMap<>();
    private final Map<Long, Long> bytesByOffset = new HashMap<>();

    public ShmArena(HostMemory host) {
        this.host = host;
        this.heap = host.heap();
    }

    long base() {
        return heap.base();
    }

    boolean contains(long address) {
        return heap.contains(address);
    }

    int slotsForEachLink() {
        return host.slotsForEachLink();
    }

    public synchronized SlotPool slots(int lane) {
        return slotsByLane.computeIfAbsent(lane, _ -> new SlotPool(host));
    }

    public synchronized long allocate(long bytes) {
        long offset = host.allocate(bytes);
        if (offset != SharedHeap.NO_ROOM) {
            adopt(offset, bytes);
        }
        return offset;
    }

    public synchronized void adopt(long offset, long bytes) {
        bytesByOffset.put(offset, bytes);
    }

    public synchronized void free() {
        bytesByOffset.forEach(heap::free);
        bytesByOffset.clear();
    }
}
