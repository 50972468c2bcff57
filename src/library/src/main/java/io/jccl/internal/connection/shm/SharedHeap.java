package io.jccl.internal.connection.shm;

import io.jccl.api.JcclException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * This process's shared memory: one sparse file in {@code /dev/shm} that the other ranks of the host map too.
 *
 * <p>Pages are reserved before they are handed out, so a full {@code /dev/shm} makes the allocation fail instead of
 * causing a SIGBUS later.
 */
public final class SharedHeap {
    /** Where a heap can be found from another process. */
    public record Handle(long pid, int descriptor, String name) {
        public static final Handle NONE = new Handle(0, 0, "");

        public boolean exists() {
            return !name.isEmpty();
        }
    }

    public static final long NO_ROOM = -1;

    /** x86 has pages of 4 KiB. Other processors have 4, 16 or 64 KiB, and 64 KiB is a multiple of them all. */
    static final long PAGE_BYTES = System.getProperty("os.arch").equals("amd64") ? 4 << 10 : 64 << 10;

    private static final Map<String, HeapMapping> MAPPED = new HashMap<>();
    private static @Nullable SharedHeap own;
    private static volatile boolean outOfAddressSpace;

    final BlockCache cache = new BlockCache(this);
    final SlotBudget slotBudget = new SlotBudget();
    private final HeapMapping mapping;

    /** The free ranges. None spans two extents, since extents are mapped at unrelated addresses. */
    private final NavigableMap<Long, Long> freeBytesByOffset = new TreeMap<>();

    private SharedHeap(HeapMapping mapping) {
        this.mapping = mapping;
        // Offset 0 stays unused, so that it can mean "none".
        freeBytesByOffset.put(PAGE_BYTES, HeapMapping.bytesOf(0) - PAGE_BYTES);
        for (int extent = 1; extent < HeapMapping.EXTENTS; extent++) {
            freeBytesByOffset.put(HeapMapping.startOf(extent), HeapMapping.bytesOf(extent));
        }
    }

    /** This process's heap, made on first use; null if {@code /dev/shm} is missing or cannot be used. */
    public static synchronized @Nullable SharedHeap ofThisProcess() {
        if (own == null) {
            HeapFile file = HeapFile.create();
            HeapMapping mapping = file == null ? null : map(file.handle, file);
            own = mapping == null ? null : new SharedHeap(mapping);
        }
        return own;
    }

    /** Maps a peer's heap, or returns null if it cannot be reached. */
    public static synchronized @Nullable HeapMapping map(Handle peer) {
        HeapMapping known = MAPPED.get(peer.name());
        if (known != null) {
            return known;
        }
        HeapFile file = HeapFile.open(peer);
        return file == null ? null : map(peer, file);
    }

    /** Maps a heap that its owner offers, or returns null if it cannot be reached. See {@link FileOffer#ticket}. */
    public static @Nullable HeapMapping fetch(Handle peer, String ticket) {
        HeapFile file = FileOffer.fetch(ticket, peer.name());
        synchronized (SharedHeap.class) {
            return file == null ? null : map(peer, file);
        }
    }

    /** Whether a heap could be opened, but not mapped. */
    public static boolean isOutOfAddressSpace() {
        return outOfAddressSpace;
    }

    public static long freeBytes() {
        return HeapFile.FOLDER.getUsableSpace();
    }

    public Handle handle() {
        return mapping.file.handle;
    }

    HeapMapping mapping() {
        return mapping;
    }

    /**
     * Returns the offset of zeroed pages, or {@link #NO_ROOM} if that would leave less than {@code spareBytes} free.
     * Throws if they cannot be mapped.
     */
    synchronized long allocate(long bytes, long spareBytes) {
        if (bytes > freeBytes() - spareBytes) {
            return NO_ROOM;
        }
        long wanted = wholePages(bytes);
        Map.Entry<Long, Long> free = freeBytesByOffset.firstEntry();
        while (free != null && free.getValue() < wanted) {
            free = freeBytesByOffset.higherEntry(free.getKey());
        }
        if (free == null) {
            return NO_ROOM;
        }
        // Mapping can throw, so it comes before the free list changes.
        var _ = mapping.address(free.getKey());
        if (!mapping.file.reserve(free.getKey(), wanted)) {
            mapping.removePages(free.getKey(), wanted);
            return NO_ROOM;
        }
        freeBytesByOffset.remove(free.getKey());
        if (free.getValue() > wanted) {
            freeBytesByOffset.put(free.getKey() + wanted, free.getValue() - wanted);
        }
        return free.getKey();
    }

    synchronized void free(long offset, long bytes) {
        long length = wholePages(bytes);
        mapping.removePages(offset, length);
        int extent = HeapMapping.extentOf(offset);
        Long after = HeapMapping.extentOf(offset + length) == extent ? freeBytesByOffset.remove(offset + length) : null;
        Map.Entry<Long, Long> before =
                offset == HeapMapping.startOf(extent) ? null : freeBytesByOffset.lowerEntry(offset);
        long start = before != null && before.getKey() + before.getValue() == offset ? before.getKey() : offset;
        freeBytesByOffset.put(start, offset + length + (after == null ? 0 : after) - start);
    }

    long wholePages(long bytes) {
        return Math.max(1, Math.ceilDiv(bytes, PAGE_BYTES)) * PAGE_BYTES;
    }

    private static @Nullable HeapMapping map(Handle heap, HeapFile file) {
        HeapMapping mapping = new HeapMapping(file);
        try {
            mapping.address(0);
        } catch (JcclException unmappable) {
            outOfAddressSpace = true;
            file.close();
            return null;
        }
        MAPPED.put(heap.name(), mapping);
        return mapping;
    }
}
