package io.jccl.internal.connection.shm;

import java.lang.foreign.MemorySegment;
import java.lang.ref.PhantomReference;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tracks the shared memory of automatic arenas, which only the garbage collector frees. That memory puts no pressure on
 * the Java heap, so a collection is forced whenever the amount has doubled, much as the JDK does for direct buffers.
 */
final class CollectableBlocks {
    private static final long FIRST_LIMIT_BYTES = 64 << 20;
    private static final Set<Block> BLOCKS = new HashSet<>();

    private static long heldBytes;
    private static long limitBytes = FIRST_LIMIT_BYTES;

    /** A block and its scope. {@link #run} frees the block, unless that has been done. */
    private static final class Block extends PhantomReference<Object> implements Runnable {
        private final long bytes;
        private final Runnable free;

        Block(MemorySegment.Scope scope, long bytes, Runnable free) {
            super(scope, null);
            this.bytes = bytes;
            this.free = free;
        }

        @Override
        public void run() {
            release(this);
        }
    }

    private CollectableBlocks() {}

    static synchronized void makeRoomFor(long bytes) {
        if (heldBytes > 0 && heldBytes + bytes > limitBytes) {
            System.gc();
            // The JDK's cleaner thread would free them too, but on a busy core much later.
            for (Block block : List.copyOf(BLOCKS)) {
                if (block.refersTo(null)) {
                    release(block);
                }
            }
            limitBytes = Math.max(FIRST_LIMIT_BYTES, 2 * (heldBytes + bytes));
        }
    }

    /** Tracks a block, and returns the action that its scope's clean-up must run. */
    static synchronized Runnable add(MemorySegment.Scope scope, long bytes, Runnable free) {
        Block block = new Block(scope, bytes, free);
        BLOCKS.add(block);
        heldBytes += bytes;
        return block;
    }

    private static synchronized void release(Block block) {
        if (BLOCKS.remove(block)) {
            heldBytes -= block.bytes;
            block.free.run();
        }
    }
}
