package io.jccl.internal.comm;

import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import io.jccl.internal.channel.CallOrigin;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A counter of ranks that share a host: one word of shared memory, which holds the sum of what has been added. */
final class SharedCounter implements Counters.Kept {
    private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();

    private final Arena arena;
    private final MemorySegment sum;
    private final long initial;
    private final Counters owner;

    private SharedCounter(Arena arena, MemorySegment sum, long initial, Counters owner) {
        this.arena = arena;
        this.sum = sum;
        this.initial = initial;
        this.owner = owner;
    }

    /** Collective. It returns null on every rank if they cannot share memory. */
    @SuppressWarnings("MustBeClosedChecker") // The counter closes the arena.
    static @Nullable SharedCounter tryOpen(CommContext context, long initial, Counters owner) {
        Arena arena = Arena.ofShared();
        try {
            Span sum = new SharedAllocation(context, CallOrigin.SEQUEL).allocate(arena, DataType.INT64, 1);
            return new SharedCounter(arena, sum.segment(), initial, owner);
        } catch (JcclException unshared) {
            // If the communicator has failed instead, its next call throws that again.
            arena.close();
            return null;
        }
    }

    @Override
    public long getAndAdd(long delta) {
        try {
            return initial + (long) WORD.getAndAdd(sum, 0L, delta);
        } catch (IllegalStateException arenaClosed) {
            throw Counters.closed();
        }
    }

    @Override
    public synchronized void close() {
        if (arena.scope().isAlive()) {
            arena.close();
            owner.remove(this);
        }
    }

    @Override
    public void closeAndWait() {
        close();
    }
}
