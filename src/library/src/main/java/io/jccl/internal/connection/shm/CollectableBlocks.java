package io.jccl.internal.connection.shm;

import java.lang.foreign.MemorySegment;
import java.lang.ref.PhantomReference;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The shared memory that only the garbage collector frees. It feels no pressure from that, so it is called when the amount
 * has doubled, as the JDK calls it for direct buffers.
 */
final class CollectableBlocks {
    private static final long FIRST_LIMIT_BYTES = 64 << 20;
    private static final Set<Block> BLOCKS = new HashSet<>();

    private static long heldBytes;
    private static long limitBytes = FIRST_LIMIT_BYTES;

    /** Running it frees the block, once. */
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

    /** Returns what the scope's own clean-up is to run. */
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
