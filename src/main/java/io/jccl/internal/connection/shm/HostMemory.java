package io.jccl.internal.connection.shm;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.log.Log;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shared memory of one rank's host: its own heap, and where the heaps of the ranks near it are mapped. */
public final class HostMemory {
    /** Open MPI's own segments are sparse, and it would die of SIGBUS if we took the space that they count on. */
    private static final long SPARE_BYTES_FOR_EACH_RANK = 4 << 20;

    private static final int SLOTS_FOR_ALL_PEERS = 128;

    private final SharedHeap heap;
    private final Map<Integer, Near> nearByRank;
    private final long[] bases;
    private final int ownIndex;

    /** A rank of this host: its place among them, and the address of its heap here. */
    public record Near(int index, long base) {}

    /** {@code nearByRank} is by rank on the transport, and includes this rank. */
    public HostMemory(SharedHeap heap, Map<Integer, Near> nearByRank, int ownRank) {
        this.heap = heap;
        this.nearByRank = nearByRank;
        this.bases = new long[nearByRank.size()];
        for (Near near : nearByRank.values()) {
            bases[near.index()] = near.base();
        }
        this.ownIndex = requireNonNull(nearByRank.get(ownRank)).index();
    }

    /** Whether memory channels are worth starting for this many ranks. */
    public static boolean hasRoomFor(int ranks) {
        return SharedHeap.freeBytes() > ranks * (SPARE_BYTES_FOR_EACH_RANK + (1 << 20));
    }

    public static void warnOfFallback(String cause) {
        Log.warnOnce(
                "shm",
                cause + ", so MPI carries what shared memory would have, which is slower. Give the job a "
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
            return MemorySegment.ofAddress(heap.base() + offset)
                    .reinterpret(bytes, arena, _ -> owner.free(offset, bytes));
        } catch (RuntimeException closedMeanwhile) {
            heap.free(offset, bytes);
            throw closedMeanwhile;
        }
    }

    /** The size of a communicator's directory, which says where this rank's ring to each peer is, in each lane. */
    public long directoryBytes() {
        return (long) nearByRank.size() * Connections.LANES * Long.BYTES;
    }

    public SharedHeap heap() {
        return heap;
    }

    @Nullable
    public Near near(int transportRank) {
        return nearByRank.get(transportRank);
    }

    int ownIndex() {
        return ownIndex;
    }

    long base(int index) {
        return bases[index];
    }

    /** Fewer where there are many peers. */
    int slotsForEachLink() {
        return Math.clamp(SLOTS_FOR_ALL_PEERS / nearByRank.size(), 4, SlotPool.MAX_IN_FLIGHT);
    }
}
