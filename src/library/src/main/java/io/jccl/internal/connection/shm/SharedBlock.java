package io.jccl.internal.connection.shm;

import io.jccl.api.JcclException;
import io.jccl.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Memory that several ranks of a host map: a nameless file of its own in {@code /dev/shm}. The system frees it when the last of them
 * has unmapped it or died, so no rank owns it.
 */
public final class SharedBlock implements AutoCloseable {
    private final HeapFile file;

    private SharedBlock(HeapFile file) {
        this.file = file;
    }

    /** Sets the pages aside now, so that a full {@code /dev/shm} is an exception here and no SIGBUS later. */
    public static SharedBlock create(long bytes, int ranks) {
        HeapFile file = HeapFile.create();
        if (file == null) {
            throw new JcclException("/dev/shm is missing or cannot be written; mount one");
        } else if (bytes > HostMemory.roomBytes(ranks) || !file.reserve(0, bytes)) {
            file.close();
            throw new JcclException("/dev/shm has no room for " + bytes + " bytes, with " + SharedHeap.freeBytes()
                    + " free; give the job a larger one (in Docker, --shm-size)");
        }
        return new SharedBlock(file);
    }

    /** Null if {@code /proc} does not lead to it. */
    public static @Nullable SharedBlock open(SharedHeap.Handle handle) {
        HeapFile file = HeapFile.open(handle);
        return file == null ? null : new SharedBlock(file);
    }

    /** Takes a block that its owner offers. See {@link FileOffer#ticket}. */
    public static SharedBlock fetch(SharedHeap.Handle handle, String ticket) {
        HeapFile file = FileOffer.fetch(ticket, handle.name());
        if (file == null) {
            throw new JcclException(HostMemory.WALLED_OFF + ". " + HostMemory.CURE_FOR_WALLS);
        }
        return new SharedBlock(file);
    }

    /** The collector does not feel the pressure of such memory, so it may have to be called before more is taken. */
    public static void makeRoomFor(Arena arena, long bytes) {
        if (Region.isAutomatic(arena.scope())) {
            CollectableBlocks.makeRoomFor(bytes);
        }
    }

    public SharedHeap.Handle handle() {
        return file.handle;
    }

    /** The mapping lasts as long as the arena, even once this block is closed. */
    public MemorySegment map(Arena arena, long bytes) {
        MemorySegment memory = file.map(0, bytes, arena);
        if (Region.isAutomatic(arena.scope())) {
            var _ = CollectableBlocks.add(arena.scope(), bytes, () -> {});
        }
        return memory;
    }

    @Override
    public void close() {
        file.close();
    }
}
