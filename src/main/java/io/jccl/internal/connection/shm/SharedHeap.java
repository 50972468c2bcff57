package io.jccl.internal.connection.shm;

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
 * This process's shared memory: one sparse file in {@code /dev/shm} that the other ranks of the host map whole.
 *
 * <p>The file is private to the user and loses its name at once, so a killed job leaves nothing; peers reach it
 * through {@code /proc}. Pages are reserved before they are handed out, so a full {@code /dev/shm} is an answer here
 * and never a SIGBUS later. Mappings last as long as the process, so an address in one cannot vanish.
 */
public final class SharedHeap {
    /** Where a heap can be found from another process. */
    public record Handle(long pid, int descriptor, String name, long bytes) {
        public static final Handle NONE = new Handle(0, 0, "", 0);

        public boolean exists() {
            return bytes > 0;
        }

        private String key() {
            return pid + name;
        }
    }

    public static final long NO_ROOM = -1;

    private static final File FOLDER = new File("/dev/shm");
    private static final long MAX_BYTES = 256L << 30;
    private static final int O_RDWR = 2;
    private static final int READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int MADV_DONTDUMP = 16;
    private static final int PUNCH_HOLE_KEEPING_SIZE = 3;
    private static final int EINTR = 4;

    private static final Map<String, Long> MAPPED = new HashMap<>();
    private static @Nullable SharedHeap own;

    private final Handle handle;
    private final long base;
    private final long pageBytes = (int) Downcalls.call(Downcalls.function("getpagesize"), 0);
    private final MemorySegment reserve = Downcalls.function("posix_fallocate");
    private final MemorySegment punch = Downcalls.function("fallocate");
    private final NavigableMap<Long, Long> freeBytesByOffset = new TreeMap<>();

    private SharedHeap(Handle handle, long base) {
        this.handle = handle;
        this.base = base;
        // Offset 0 stays unused, so that it can mean "none".
        freeBytesByOffset.put(pageBytes, handle.bytes() - pageBytes);
    }

    /** Null if {@code /dev/shm} is missing or cannot be used. */
    public static synchronized @Nullable SharedHeap ofThisProcess() {
        if (own == null && FOLDER.canWrite() && new File("/proc/self/fd").isDirectory()) {
            own = create();
        }
        return own;
    }

    /** Maps a peer's heap, and returns its address here; 0 if it cannot be reached. */
    public static synchronized long map(Handle peer) {
        Long known = MAPPED.get(peer.key());
        if (known != null) {
            return known;
        }
        Path link = Path.of("/proc/" + peer.pid() + "/fd/" + peer.descriptor());
        try (Arena arena = Arena.ofConfined()) {
            // In another container that number is some other process's.
            if (!Files.readSymbolicLink(link).toString().contains(peer.name())) {
                return 0;
            }
            int descriptor = (int) Downcalls.call(
                    Downcalls.function("open"),
                    arena.allocateFrom(link.toString()).address(),
                    O_RDWR);
            long address = descriptor < 0 ? 0 : map(peer, descriptor);
            Downcalls.call(Downcalls.function("close"), descriptor);
            return address;
        } catch (IOException unreachable) {
            return 0;
        }
    }

    public static long freeBytes() {
        return FOLDER.getUsableSpace();
    }

    public Handle handle() {
        return handle;
    }

    public long base() {
        return base;
    }

    public boolean contains(long address) {
        return address >= base && address < base + handle.bytes();
    }

    /** Returns the offset of zeroed pages, or {@link #NO_ROOM} if that would leave less than {@code spareBytes} free. */
    public synchronized long allocate(long bytes, long spareBytes) {
        if (bytes > freeBytes() - spareBytes) {
            return NO_ROOM;
        }
        long wanted = wholePages(bytes);
        Map.Entry<Long, Long> free = freeBytesByOffset.firstEntry();
        while (free != null && free.getValue() < wanted) {
            free = freeBytesByOffset.higherEntry(free.getKey());
        }
        if (free == null || !reservePages(free.getKey(), wanted)) {
            return NO_ROOM;
        }
        freeBytesByOffset.remove(free.getKey());
        if (free.getValue() > wanted) {
            freeBytesByOffset.put(free.getKey() + wanted, free.getValue() - wanted);
        }
        return free.getKey();
    }

    /** Gives the pages back to the system. */
    public synchronized void free(long offset, long bytes) {
        long length = wholePages(bytes);
        if ((int) Downcalls.call(punch, handle.descriptor(), PUNCH_HOLE_KEEPING_SIZE, offset, length, 0, 0, 0) != 0) {
            RawMemory.ALL.asSlice(base + offset, length).fill((byte) 0);
        }
        Long after = freeBytesByOffset.remove(offset + length);
        Map.Entry<Long, Long> before = freeBytesByOffset.lowerEntry(offset);
        long start = before != null && before.getKey() + before.getValue() == offset ? before.getKey() : offset;
        freeBytesByOffset.put(start, offset + length + (after == null ? 0 : after) - start);
    }

    private boolean reservePages(long offset, long bytes) {
        int error;
        do {
            error = (int) Downcalls.call(reserve, handle.descriptor(), offset, bytes);
        } while (error == EINTR);
        return error == 0;
    }

    private long wholePages(long bytes) {
        return Math.max(1, Math.ceilDiv(bytes, pageBytes)) * pageBytes;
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
            long bytes = Math.clamp(FOLDER.getTotalSpace(), 1 << 20, MAX_BYTES);
            Handle handle =
                    new Handle(ProcessHandle.current().pid(), descriptor, new File(path.getString(0)).getName(), bytes);
            long base = (int) Downcalls.call(Downcalls.function("ftruncate"), descriptor, bytes) == 0
                    ? map(handle, descriptor)
                    : 0;
            if (base == 0) {
                Downcalls.call(Downcalls.function("close"), descriptor);
                return null;
            }
            return new SharedHeap(handle, base);
        }
    }

    private static long map(Handle heap, int descriptor) {
        long address =
                Downcalls.call(Downcalls.function("mmap"), 0, heap.bytes(), READ_WRITE, MAP_SHARED, descriptor, 0, 0);
        if (address == -1) {
            return 0;
        }
        Downcalls.call(Downcalls.function("madvise"), address, heap.bytes(), MADV_DONTDUMP);
        MAPPED.put(heap.key(), address);
        return address;
    }
}
