package io.jccl.internal.connection.shm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shared memory of one rank's host: its own heap, and where the heaps of the ranks near it are mapped. */
public final class HostMemory {
    public static final String WALLED_OFF =
            "the ranks can reach each other's memory neither through /proc nor through a Unix socket";
    public static final String CURE_FOR_WALLS =
            "Run them as one user, and let them share either their network namespace, or their user and PID namespaces";

    /**
     * The space left free in {@code /dev/shm}. Open MPI's own segments are sparse, and it would die of SIGBUS if they
     * could not grow.
     */
    private static final long SPARE_BYTES_FOR_EACH_RANK = 4 << 20;

    private static final int SLOTS_FOR_ALL_PEERS = 128;
    private static final int FIFO_BYTES_FOR_ALL_PEERS = 256 << 10;

    private final SharedHeap heap;
    private final Map<Integer, Near> nearByRank;
    private final HeapMapping[] heaps;
    private final int ownIndex;
    private final int inlineBytes;

    /** A rank on this host: its index among the host's ranks, and its heap. */
    public record Near(int index, HeapMapping heap) {}

    /** {@code nearByRank} is by rank on the transport, and includes this rank. {@code protocol} is the setting's value. */
    public HostMemory(SharedHeap heap, Map<Integer, Near> nearByRank, int ownRank, String protocol) {
        this.heap = heap;
        this.nearByRank = nearByRank;
        this.heaps = new HeapMapping[nearByRank.size()];
        for (Near near : nearByRank.values()) {
            heaps[near.index()] = near.heap();
        }
        this.ownIndex = requireNonNull(nearByRank.get(ownRank)).index();
        this.inlineBytes = Math.min(ProtocolThresholds.inlineBytes(protocol), ShmFifo.maxPayloadBytes(fifoBytes()));
    }

    /** Whether shared memory is worth starting for this many ranks. */
    public static boolean hasRoomFor(int ranks) {
        return SharedHeap.freeBytes() > ranks * (SPARE_BYTES_FOR_EACH_RANK + (1 << 20));
    }

    public static void warnOfFallback(String cause) {
        warnOfFallback(cause, "Give the job a larger /dev/shm (in Docker, --shm-size)");
    }

    public static void warnOfFallback(String cause, String cure) {
        Log.warnOnce(
                "shm",
                cause + ", so MPI carries what shared memory would have, which is slower. " + cure
                        + ", or set shm=off");
    }

    /** Returns the offset of a communicator's block in this rank's heap, or {@link SharedHeap#NO_ROOM}. */
    public long borrow(long bytes, boolean zeroed) {
        long offset = heap.cache.take(bytes);
        if (offset == SharedHeap.NO_ROOM) {
            return allocate(bytes);
        } else if (zeroed) {
            RawMemory.ALL.asSlice(heap.mapping().address(offset), bytes).fill((byte) 0);
        }
        return offset;
    }

    public void giveBack(long offset, long bytes) {
        heap.cache.giveBack(offset, bytes);
    }

    /** Returns a block's offset, or warns once and returns {@link SharedHeap#NO_ROOM}. */
    private long allocate(long bytes) {
        try {
            long offset = heap.allocate(bytes, ranks() * SPARE_BYTES_FOR_EACH_RANK);
            if (offset == SharedHeap.NO_ROOM) {
                warnOfFallback("/dev/shm has no room for " + bytes + " more bytes");
            }
            return offset;
        } catch (JcclException unmappable) {
            Log.warnOnce(
                    "shm", unmappable.getMessage() + ". Until then MPI carries what it would have, which is slower");
            return SharedHeap.NO_ROOM;
        }
    }

    /** Allocates shared memory for the program, which lives as long as the arena. Returns null if there is no room. */
    @SuppressWarnings("restricted")
    public @Nullable MemorySegment allocate(Arena arena, long bytes) {
        boolean collectable = Region.isAutomatic(arena.scope());
        if (collectable) {
            CollectableBlocks.makeRoomFor(heap.wholePages(bytes));
        }
        long offset = allocate(bytes);
        if (offset == SharedHeap.NO_ROOM) {
            return null;
        }
        SharedHeap owner = heap;
        Runnable free = () -> owner.free(offset, bytes);
        Runnable cleanUp = collectable ? CollectableBlocks.add(arena.scope(), heap.wholePages(bytes), free) : free;
        try {
            return MemorySegment.ofAddress(heap.mapping().address(offset))
                    .reinterpret(bytes, arena, _ -> cleanUp.run());
        } catch (RuntimeException closedMeanwhile) {
            cleanUp.run();
            throw closedMeanwhile;
        }
    }

    /** How many ranks the host has. */
    public int ranks() {
        return heaps.length;
    }

    HeapMapping ownHeap() {
        return heap.mapping();
    }

    SlotBudget slotBudget() {
        return heap.slotBudget;
    }

    /** Whether this many more bytes can be reserved and still leave MPI its spare room. */
    boolean hasRoomToReserve(long bytes) {
        return bytes <= roomBytes(ranks());
    }

    /** How much of {@code /dev/shm} may be taken on a host of so many ranks. */
    static long roomBytes(int ranks) {
        return SharedHeap.freeBytes() - ranks * SPARE_BYTES_FOR_EACH_RANK;
    }

    @Nullable
    public Near near(int transportRank) {
        return nearByRank.get(transportRank);
    }

    int ownIndex() {
        return ownIndex;
    }

    HeapMapping heap(int index) {
        return heaps[index];
    }

    /** The most slots that a connection has in flight. It falls as the host's ranks grow, to bound the total. */
    int slotsForEachConnection() {
        return Math.clamp(SLOTS_FOR_ALL_PEERS / ranks(), 4, SlotPool.MAX_IN_FLIGHT);
    }

    /** The size of a FIFO. It falls as the host's ranks grow, to bound the total. */
    int fifoBytes() {
        return Math.clamp(Integer.highestOneBit(FIFO_BYTES_FOR_ALL_PEERS / ranks()), 4 << 10, 32 << 10);
    }

    int inlineBytes() {
        return inlineBytes;
    }
}
