package io.jccl.internal.link;

import java.lang.foreign.Arena;
import io.jccl.internal.log.Log;
import java.util.Map;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import io.jccl.internal.memory.SharedHeap;

/** The shared memory of one rank's host: its own heap, and where the heaps of the ranks near it are mapped. */
public final class HostMemory {
    /** Open MPI's own segments are sparse, and it would die of SIGBUS if we took the space that they count on. */
    private static final long SPARE_BYTES_FOR_EACH_RANK = 4 << 20;

    private static final long SLOT_BYTES_FOR_ALL_PEERS = 4 << 20;

    private final SharedHeap heap;
    private final Map<Integer, Near> nearByRank;

    /** A rank of this host: its place among them, and the address of its heap here. */
    public record Near(int index, long base) {}

    /** {@code nearByRank} is by rank on the transport, and includes this rank. */
    public HostMemory(SharedHeap heap, Map<Integer, Near> nearByRank) {
        this.heap = heap;
        this.nearByRank = nearByRank;
    }

    /** Whether memory channels are worth starting for this many ranks. */
    public static boolean hasRoomFor(int ranks) {
        return SharedHeap.freeBytes() > ranks * (SPARE_BYTES_FOR_EACH_RANK + (1 << 20));
    }

    public static void warnOfFallback(String cause) {
        Log.warnOnce("shm", cause + ", so MPI carries what shared memory would have, which is slower. Give the job a "
                + "larger /dev/shm (in Docker, --shm-size), or set shm=off");
    }

    /** Returns an offset in this rank's heap, or {@link SharedHeap#NO_ROOM}, of which it warns once. */
    public long allocate(long bytes) {
        long offset = heap.allocate(bytes, nearByRank.size() * SPARE_BYTES_FOR_EACH_RANK);
        if (offset == SharedHeap.NO_ROOM) {
            warnOfFallback("/dev/shm has no room for " + bytes + " more bytes");
        }
        return offset;
    }

    /** Memory for a user, which lives as long as the arena; null if there is no room. */
    @SuppressWarnings("restricted")
    public @Nullable MemorySegment allocate(Arena arena, long bytes) {
        long offset = allocate(bytes);
        if (offset == SharedHeap.NO_ROOM) {
            return null;
        }
        SharedHeap owner = heap;
        try {
            return MemorySegment.ofAddress(heap.base() + offset).reinterpret(bytes, arena, _ -> owner.free(offset, bytes));
        } catch (RuntimeException closedMeanwhile) {
            heap.free(offset, bytes);
            throw closedMeanwhile;
        }
    }

    /** The size of a communicator's directory, which says where this rank's ring to each peer is, in each lane. */
    public long directoryBytes() {
        return (long) nearByRank.size() * Links.LANES * Long.BYTES;
    }

    public SharedHeap heap() {
        return heap;
    }

    @Nullable Near near(int transportRank) {
        return nearByRank.get(transportRank);
    }

    /** The slots of one link: fewer where there are many peers, but always four of the longest envelope. */
    int slotBytes() {
        return Math.clamp(Long.highestOneBit(SLOT_BYTES_FOR_ALL_PEERS / nearByRank.size()), 128 << 10, 512 << 10);
    }
}
