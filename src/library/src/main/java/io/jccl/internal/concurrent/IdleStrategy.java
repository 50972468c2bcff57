package io.jccl.internal.concurrent;

import java.util.concurrent.locks.LockSupport;

/**
 * What a waiting thread does after a poll that found nothing: it spins at first, then yields, then parks. Unlike Agrona's
 * strategies it has no state. The caller says how long it has been idle, so threads share one and a wait allocates nothing.
 *
 * @param spinNanos the idle time at which spinning ends
 * @param yieldNanos the idle time at which yielding ends
 */
public record IdleStrategy(long spinNanos, long yieldNanos, long minParkNanos, long maxParkNanos) {
    /** For a thread that has a core to itself. */
    public static final IdleStrategy OWN_CORE = new IdleStrategy(
            Durations.OWN_CORE_SPIN_NANOS,
            Durations.OWN_CORE_YIELD_NANOS,
            Durations.MIN_PARK_NANOS,
            Durations.MAX_PARK_NANOS);

    /** For a thread that may be keeping the one that it waits for off the core. */
    public static final IdleStrategy SHARED_CORE = forRanksPerCore(1);

    /** Like {@link #SHARED_CORE}, but the more ranks share a core, the longer each parks. */
    public static IdleStrategy forRanksPerCore(double ranksPerCore) {
        long maxParkNanos = Math.max(Durations.MAX_PARK_NANOS, (long) (ranksPerCore * Durations.PARK_PER_RANK_NANOS));
        return maxParkNanos < Durations.NO_YIELD_PARK_NANOS
                ? new IdleStrategy(0, Durations.SHARED_CORE_YIELD_NANOS, Durations.MIN_PARK_NANOS, maxParkNanos)
                : new IdleStrategy(0, 0, maxParkNanos / 8, maxParkNanos);
    }

    /** The same parks, for the background thread. It never yields, because polling would take time from the program. */
    public IdleStrategy inBackground() {
        return new IdleStrategy(Durations.BACKGROUND_SPIN_NANOS, 0, minParkNanos, maxParkNanos);
    }

    /** Pauses once, and returns what {@link #park} does. A park is a 16th of the idle time, which bounds the delay that it adds. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    public boolean idle(long idleNanos) {
        if (idleNanos < spinNanos) {
            Thread.onSpinWait();
        } else if (idleNanos < yieldNanos) {
            Thread.yield();
        } else {
            return park(Math.clamp(idleNanos / 16, minParkNanos, maxParkNanos));
        }
        return false;
    }

    /**
     * Parks, and returns whether the thread had been interrupted. An interrupted thread cannot park, so this clears the flag, and
     * the caller ends its wait with {@link Threads#restoreInterrupt}.
     */
    public static boolean park(long nanos) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(nanos);
        return interrupted;
    }
}
