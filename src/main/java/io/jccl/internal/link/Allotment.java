package io.jccl.internal.link;

import io.jccl.internal.memory.SharedHeap;
import java.util.HashMap;
import java.util.Map;

/** What one communicator takes from its rank's shared heap. It is freed together, once no peer can be reading it. */
final class Allotment {
    private final HostMemory host;
    private final SharedHeap heap;
    private final Map<Integer, Slots> slotsByLane = new HashMap<>();
    private final Map<Long, Long> bytesByOffset = new HashMap<>();

    Allotment(HostMemory host) {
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

    synchronized Slots slots(int lane) {
        return slotsByLane.computeIfAbsent(lane, _ -> new Slots(host));
    }

    synchronized long allocate(long bytes) {
        long offset = host.allocate(bytes);
        if (offset != SharedHeap.NO_ROOM) {
            adopt(offset, bytes);
        }
        return offset;
    }

    synchronized void adopt(long offset, long bytes) {
        bytesByOffset.put(offset, bytes);
    }

    synchronized void free() {
        bytesByOffset.forEach(heap::free);
        bytesByOffset.clear();
    }
}
