package io.jccl.internal.concurrent;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A lock for short, non-blocking work. Uncontended it costs one atomic operation, and it never allocates. */
public final class SpinLock {
    private static final long FREE = 0;

    private final AtomicLong ownerId = new AtomicLong();
    private final AtomicInteger queued = new AtomicInteger();

    /** Fails while a thread waits in {@link #lock}, so that threads that poll in a tight loop cannot starve it. */
    public boolean tryLock() {
        return queued.get() == 0 && acquire();
    }

    public void lock() {
        if (!acquire()) {
            lockSlowly();
        }
    }

    public void unlock() {
        ownerId.setRelease(FREE);
    }

    public boolean isHeldByCurrentThread() {
        return ownerId.get() == Thread.currentThread().threadId();
    }

    private boolean acquire() {
        return ownerId.compareAndSet(FREE, Thread.currentThread().threadId());
    }

    private void lockSlowly() {
        if (isHeldByCurrentThread()) {
            throw new IllegalStateException("a Combiner may not call its own communicator; let it only combine");
        }
        queued.incrementAndGet();
        long start = System.nanoTime();
        boolean interrupted = false;
        while (!acquire()) {
            interrupted |= IdleStrategy.SHARED_CORE.idle(System.nanoTime() - start);
        }
        queued.decrementAndGet();
        Threads.restoreInterrupt(interrupted);
    }
}
