package io.jccl.internal.concurrent;

import java.util.concurrent.locks.LockSupport;

/** How a thread with nothing to do gives way: it spins, then yields, then parks. */
public final class Backoff {
    public static final long LONGEST_PARK_NANOS = 1_000_000;

    /** A few microseconds: more than a message takes between two running ranks. */
    public static final int SPINS = 200;

    /** A yield may hand the core to a compiler thread for milliseconds, so a rank with a core of its own puts that off. */
    private static final long OWN_CORE_SPIN_NANOS = 100_000;

    /** It also polls for as long as ranks commonly drift apart. After that, waking late costs a fiftieth of the wait. */
    private static final long OWN_CORE_YIELD_NANOS = 50_000_000;

    /** Ranks that share a core poll for as long as a few hops on a slow network take. */
    private static final long YIELD_NANOS = 25_000_000;

    private static final long SHORTEST_PARK_NANOS = 10_000;

    /** Ranks that may park this long are so many that their polling would starve those with work, and the JIT. */
    private static final long MIN_THRONGED_PARK_NANOS = 8_000_000;

    private Backoff() {}

    /**
     * Gives way after spinning has failed. Returns whether it cleared the thread's interrupt flag, which it must do to park.
     */
    public static boolean giveWay(long idleNanos) {
        return giveWay(idleNanos, LONGEST_PARK_NANOS);
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
    public static boolean giveWay(long idleNanos, long longestParkNanos) {
        if (idleNanos < YIELD_NANOS && longestParkNanos < MIN_THRONGED_PARK_NANOS) {
            Thread.yield();
            return false;
        }
        return park(idleNanos, longestParkNanos);
    }

    /** The same for a rank that needs to share its core with no other. */
    public static boolean giveWayOnOwnCore(long idleNanos) {
        if (idleNanos < OWN_CORE_SPIN_NANOS) {
            Thread.onSpinWait();
            return false;
        }
        return giveWay(idleNanos < OWN_CORE_YIELD_NANOS ? 0 : idleNanos);
    }

    /** Parks for a fraction of the time already spent idle, which bounds the delay that parking adds. */
    public static boolean park(long idleNanos, long longestParkNanos) {
        boolean interrupted = Thread.interrupted();
        long shortestParkNanos =
                longestParkNanos < MIN_THRONGED_PARK_NANOS ? SHORTEST_PARK_NANOS : longestParkNanos / 8;
        LockSupport.parkNanos(Math.clamp(idleNanos / 16, shortestParkNanos, longestParkNanos));
        return interrupted;
    }
}
