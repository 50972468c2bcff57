package io.jccl.internal.proxy;

import io.jccl.internal.operation.Awaited;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The threads that wait on one rank. As many poll as it has cores, for them all, and the rest sleep until their work is done. */
final class Waiters {
    private static final long FIRST_SLEEP_NANOS = 4_000_000;

    /** A sleeper then drives its own work once, in case the poller is held up in a user's op. */
    private static final long LONGEST_SLEEP_NANOS = 500_000_000;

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

    /** Sleeps until it is done, the time is up, or this thread has become a poller. Returns true for the last. */
    boolean sleep(Agent own, Awaited awaited, long limitNanos) {
        long startNanos = System.nanoTime();
        boolean interrupted = false;
        add(Thread.currentThread());
        try {
            for (long sleepNanos = FIRST_SLEEP_NANOS; !awaited.isDone(); ) {
                long leftNanos = limitNanos - (System.nanoTime() - startNanos);
                if (tryPoll()) {
                    return true;
                } else if (own.progress()) {
                    sleepNanos = FIRST_SLEEP_NANOS;
                } else if (leftNanos > 0) {
                    interrupted |= Thread.interrupted();
                    LockSupport.parkNanos(Math.min(sleepNanos, leftNanos));
                    sleepNanos = Math.min(8 * sleepNanos, LONGEST_SLEEP_NANOS);
                }
                if (leftNanos <= 0) {
                    break;
                }
            }
            return false;
        } finally {
            remove(Thread.currentThread());
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private synchronized void add(Thread sleeper) {
        sleepers.add(sleeper);
        anyAsleep = true;
    }

    /** One that was woken to poll, but is done, passes the turn on. */
    private synchronized void remove(Thread sleeper) {
        sleepers.remove(sleeper);
        anyAsleep = !sleepers.isEmpty();
        wakeSuccessor();
    }

    // The latest to come is likely to wait longest, which saves passing the turn on again.
    private synchronized void wakeSuccessor() {
        if (!sleepers.isEmpty() && pollers.get() < maxPollers) {
            LockSupport.unpark(sleepers.getLast());
        }
    }
}
