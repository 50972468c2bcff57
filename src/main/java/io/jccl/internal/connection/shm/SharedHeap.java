package io.jccl.internal.connection.shm;

import io.jccl.api.JcclException;
import io.jccl.internal.memory.Downcalls;
import io.jccl.internal.memory.RawMemory;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * This process's shared memory: one sparse file in {@code /dev/shm} that the other ranks of the host map too.
 *
 * <p>The file is private to the user and loses its name at once, so a killed job leaves nothing; peers reach it
 * through {@code /proc}. Pages are reserved before they are handed out, so a full {@code /dev/shm} is an answer here
 * and never a SIGBUS later.
 */
public final class SharedHeap {
    /** Where a heap can be found from another process. */
    public record Handle(long pid, int descriptor, String name) {
        public static final Handle NONE = new Handle(0, 0, "");

        public boolean exists() {
            return !name.isEmpty();
        }

        private String key() {
            return pid + name;
        }
    }

    public static final long NO_ROOM = -1;

    private static final File FOLDER = new File("/dev/shm");
    private static final int O_RDWR = 2;
    private static final int MADV_REMOVE = 9;
    private static final int EINTR = 4;
    private static final Map<String, HeapMapping> MAPPED = new HashMap<>();
    private static @Nullable SharedHeap own;
    private static volatile boolean outOfAddressSpace;

    final BlockCache cache = new BlockCache(this);
    private final Handle handle;
    private final HeapMapping mapping;
    private final long pageBytes = (int) Downcalls.call(Downcalls.function("getpagesize"), 0);
    private final MemorySegment reserve = Downcalls.function("posix_fallocate");
    private final MemorySegment advise = Downcalls.function("madvise");

    /** No free stretch reaches from one extent into the next. */
    private final NavigableMap<Long, Long> freeBytesByOffset = new TreeMap<>();

    private SharedHeap(Handle handle, HeapMapping mapping) {
        this.handle = handle;
        this.mapping = mapping;
        // Offset 0 stays unused, so that it can mean "none".
        freeBytesByOffset.put(pageBytes, HeapMapping.bytesOf(0) - pageBytes);
        for (int extent = 1; extent < HeapMapping.EXTENTS; extent++) {
            freeBytesByOffset.put(HeapMapping.startOf(extent), HeapMapping.bytesOf(extent));
        }
    }

    /** Null if {@code /dev/shm} is missing or cannot be used. */
    public static synchronized @Nullable SharedHeap ofThisProcess() {
        if (own == null && FOLDER.canWrite() && new File("/proc/self/fd").isDirectory()) {
            own = create();
        }
        return own;
    }

    /** A peer's heap; null if it cannot be reached. */
    public static synchronized @Nullable HeapMapping map(Handle peer) {
        HeapMapping known = MAPPED.get(peer.key());
        if (known != null) {
            return known;
        }
        Path link = Path.of("/proc/" + peer.pid() + "/fd/" + peer.descriptor());
        try (Arena arena = Arena.ofConfined()) {
            // In another container that number is some other process's.
            if (!Files.readSymbolicLink(link).toString().contains(peer.name())) {
                return null;
            }
            return map(peer, (int) Downcalls.call(
                    Downcalls.function("open"),
                    arena.allocateFrom(link.toString()).address(),
                    O_RDWR));
        } catch (IOException unreachable) {
            return null;
        }
    }

    /** Whether a heap could be opened, but not mapped. */
    public static boolean isOutOfAddressSpace() {
        return outOfAddressSpace;
    }

    public static long freeBytes() {
        return FOLDER.getUsableSpace();
    }

    public Handle handle() {
        return handle;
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
        if (free == null || mapping.address(free.getKey()) == 0 || !reservePages(free.getKey(), wanted)) {
            return NO_ROOM;
        }
        freeBytesByOffset.remove(free.getKey());
        if (free.getValue() > wanted) {
            freeBytesByOffset.put(free.getKey() + wanted, free.getValue() - wanted);
        }
        return free.getKey();
    }

    /** Gives the pages back to the system, by the one call that RDMA's registration caches notice. */
    synchronized void free(long offset, long bytes) {
        long length = wholePages(bytes);
        if ((int) Downcalls.call(advise, mapping.address(offset), length, MADV_REMOVE) != 0) {
            RawMemory.ALL.asSlice(mapping.address(offset), length).fill((byte) 0);
        }
        int extent = HeapMapping.extentOf(offset);
        Long after = HeapMapping.extentOf(offset + length) == extent ? freeBytesByOffset.remove(offset + length) : null;
        Map.Entry<Long, Long> before =
                offset == HeapMapping.startOf(extent) ? null : freeBytesByOffset.lowerEntry(offset);
        long start = before != null && before.getKey() + before.getValue() == offset ? before.getKey() : offset;
        freeBytesByOffset.put(start, offset + length + (after == null ? 0 : after) - start);
    }

    long wholePages(long bytes) {
        return Math.max(1, Math.ceilDiv(bytes, pageBytes)) * pageBytes;
    }

    private boolean reservePages(long offset, long bytes) {
        int error;
        do {
            error = (int) Downcalls.call(reserve, handle.descriptor(), offset, bytes);
        } while (error == EINTR);
        return error == 0;
    }

    private static @Nullable SharedHeap create() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment path = arena.allocateFrom(FOLDER + "/jccl-XXXXXX");
            MemorySegment unlink = Downcalls.function("unlink");
            int descriptor = (int) Downcalls.call(Downcalls.function("mkstemp"), path.address());
            if (descriptor < 0) {
                return null;
            }
            Downcalls.call(unlink, path.address());
            Handle handle = new Handle(
                    (int) Downcalls.call(Downcalls.function("getpid"), 0),
                    descriptor,
                    new File(path.getString(0)).getName());
            HeapMapping mapping = map(handle, descriptor);
            return mapping == null ? null : new SharedHeap(handle, mapping);
        }
    }

    private static @Nullable HeapMapping map(Handle heap, int descriptor) {
        if (descriptor < 0) {
            return null;
        }
        HeapMapping mapping = new HeapMapping(descriptor);
        try {
            mapping.address(0);
        } catch (JcclException unmappable) {
            outOfAddressSpace = true;
            Downcalls.call(Downcalls.function("close"), descriptor);
            return null;
        }
        MAPPED.put(heap.key(), mapping);
        return mapping;
    }
}
