package io.jccl.internal.proxy;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.operation.Awaited;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads of one rank that are waiting. One for each of the rank's cores polls on behalf of all, and the rest sleep
 * until their operation is done.
 */
final class Waiters {

    private final AtomicInteger pollers = new AtomicInteger();
    private final SequencedSet<Thread> sleepers = new LinkedHashSet<>();
    private volatile int maxPollers = 1;
    private volatile boolean anyAsleep;

    void setCores(int cores) {
        maxPollers = cores;
    }

    boolean isAnyPolling() {
        return pollers.get() > 0;
    }

    boolean isAnyAsleep() {
        return anyAsleep;
    }

    /** Takes a poller's place if one is free. The caller must then call {@link #stopPolling}. */
    boolean tryPoll() {
        for (int now = pollers.get(); now < maxPollers; now = pollers.get()) {
            if (pollers.compareAndSet(now, now + 1)) {
                return true;
            }
        }
        return false;
    }

    void stopPolling() {
        pollers.decrementAndGet();
        if (anyAsleep) {
            wakeSuccessor();
        }
    }

    /**
     * Sleeps until {@code awaited} is done, the time is up, or a poller's place is free. Returns true if this thread
     * took that place.
     */
    boolean sleep(Agent own, Awaited awaited, long limitNanos) {
        long startNanos = System.nanoTime();
        boolean interrupted = false;
        add(Thread.currentThread());
        try {
            for (long sleepNanos = Durations.FIRST_SLEEP_NANOS; !awaited.isDone(); ) {
                long leftNanos = limitNanos - (System.nanoTime() - startNanos);
                if (tryPoll()) {
                    return true;
                } else if (own.progress()) {
                    sleepNanos = Durations.FIRST_SLEEP_NANOS;
                } else if (leftNanos > 0) {
                    long idleSinceNanos = System.nanoTime();
                    awaited.onIdle(idleSinceNanos);
                    interrupted |= IdleStrategy.park(Math.min(sleepNanos, leftNanos));
                    awaited.onIdle(idleSinceNanos);
                    sleepNanos = Math.min(8 * sleepNanos, Durations.MAX_SLEEP_NANOS);
                }
                if (leftNanos <= 0 || givesUp(awaited, interrupted)) {
                    break;
                }
            }
            return false;
        } finally {
            remove(Thread.currentThread());
            Threads.restoreInterrupt(interrupted);
        }
    }

    /** Whether an interrupt ends this wait now. {@code interrupted} says that a park has cleared the thread's flag. */
    static boolean givesUp(Awaited awaited, boolean interrupted) {
        return awaited.isInterruptible()
                && (interrupted || Thread.currentThread().isInterrupted());
    }

    private synchronized void add(Thread sleeper) {
        sleepers.add(sleeper);
        anyAsleep = true;
    }

    /** A sleeper may have been woken to poll just as its own wait ended, so it wakes another in its place. */
    private synchronized void remove(Thread sleeper) {
        sleepers.remove(sleeper);
        anyAsleep = !sleepers.isEmpty();
        wakeSuccessor();
    }

    // The newest sleeper is likely to wait longest, so choosing it saves further hand-overs.
    private synchronized void wakeSuccessor() {
        if (!sleepers.isEmpty() && pollers.get() < maxPollers) {
            LockSupport.unpark(sleepers.getLast());
        }
    }
}
