package io.jccl.internal.concurrent;

import java.util.concurrent.locks.LockSupport;

/** How a thread with nothing to do gives way: it spins, then yields, then parks for at most a millisecond. */
public final class Backoff {
    public static final long LONGEST_PARK_NANOS = 1_000_000;

    /** A few microseconds: more than a message takes between two running ranks. */
    public static final int SPINS = 200;

    private static final long YIELD_NANOS = 2_000_000;
    private static final long SHORTEST_PARK_NANOS = 10_000;

    private Backoff() {}

    /**
     * Gives way after spinning has failed. Returns whether it cleared the thread's interrupt flag, which it must do
     * to park.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
    public static boolean giveWay(long idleNanos) {
        if (idleNanos < YIELD_NANOS) {
            Thread.yield();
            return false;
        }
        return park(idleNanos);
    }

    /** Parks for a fraction of the time already spent idle, which bounds the delay that parking adds. */
    public static boolean park(long idleNanos) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(Math.clamp(idleNanos / 16, SHORTEST_PARK_NANOS, LONGEST_PARK_NANOS));
        return interrupted;
    }
}
