package io.jccl.internal.proxy;

import io.jccl.internal.concurrent.Backoff;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.transport.ThreadLevel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Drives all of one rank's communicators.
 *
 * <p>The proxy is a step, not a thread. A rank is often bound to one core, where a hand-off costs more than a small
 * collective, so whoever waits does the work. The {@link ProxyThread} takes over only when nobody does.
 */
public final class Proxy {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final long TICK_NANOS = 1_000_000;
    private static final int ROUNDS_BETWEEN_CLOCKS = 64;

    private final AtomicInteger waiters = new AtomicInteger();
    private final @Nullable Thread onlyCaller;
    private final @Nullable ProxyThread background;
    private final @Nullable Workers workers;
    private volatile Agent[] agents = {};
    private volatile long nextTickNanos = System.nanoTime();
    private volatile boolean crowded = true;

    /** For {@link ThreadLevel#ONE_THREAD}, the current thread is the one. */
    public Proxy(ThreadLevel level) {
        onlyCaller = level == ThreadLevel.ONE_THREAD ? Thread.currentThread() : null;
        background = level == ThreadLevel.MULTIPLE ? new ProxyThread(this) : null;
        workers = level == ThreadLevel.MULTIPLE ? new Workers() : null;
    }

    public synchronized void add(Agent agent) {
        Agent[] more = Arrays.copyOf(agents, agents.length + 1);
        more[more.length - 1] = agent;
        agents = more;
    }

    public synchronized void remove(Agent agent) {
        List<Agent> rest = new ArrayList<>(List.of(agents));
        rest.remove(agent);
        agents = rest.toArray(new Agent[0]);
    }

    /** Says whether ranks outnumber cores, in which case spinning only keeps a peer from running. */
    public void setCrowded(boolean ranksOutnumberCores) {
        crowded = ranksOutnumberCores;
    }

    /** How many idle rounds a waiter should spin. */
    public int spins() {
        return crowded ? 0 : Backoff.SPINS;
    }

    /** Null where MPI allows no threads of ours. */
    public @Nullable Workers workers() {
        return workers;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean admitsCurrentThread() {
        return onlyCaller == null || onlyCaller == Thread.currentThread();
    }

    public void checkCurrentThread() {
        if (!admitsCurrentThread()) {
            throw wrongThread();
        }
    }

    public static IllegalStateException wrongThread() {
        return new IllegalStateException("the program started MPI below THREAD_SERIALIZED, so only the thread that "
                + "started it may call jccl; ask MPI.InitThread for THREAD_MULTIPLE, or let Jccl.init start MPI");
    }

    /** Tells the background thread that an agent has become busy, and its caller is leaving. */
    public void wake() {
        if (background != null) {
            background.wake();
        }
    }

    /** Ends the library's threads, and returns once none is inside MPI. They start again on demand. */
    public void stopThreads() {
        if (background != null && workers != null) {
            background.stop();
            workers.stop();
        }
    }

    /** One round for a caller that polls. Returns whether anything moved. */
    public boolean poll() {
        boolean moved = progressBusy(null);
        return tickIfDue(System.nanoTime()) || moved;
    }

    /** Runs every agent's slow duties now. */
    @OutOfLine
    public boolean tick() {
        long start = System.nanoTime();
        boolean moved = false;
        for (Agent agent : agents) {
            moved |= agent.tick(start);
        }
        long end = System.nanoTime();
        // With many communicators a tick is long, and must still leave a waiting rank's core nearly idle.
        nextTickNanos = moved ? end : end + Math.clamp(32 * (end - start), TICK_NANOS, 100 * TICK_NANOS);
        return moved;
    }

    /** Works, for {@code first} before others, until {@code awaited} is done or the time is up. Returns whether it is done. */
    @OutOfLine
    public boolean await(@Nullable Agent first, Awaited awaited, long limitNanos) {
        waiters.incrementAndGet();
        long start = limitNanos == FOREVER ? 0 : System.nanoTime();
        boolean interrupted = false;
        try {
            int spins = spins();
            long idleRounds = 0;
            long idleSinceNanos = 0;
            for (long round = 1; !awaited.isDone(); round++) {
                boolean moved = first != null && first.progress();
                moved |= progressBusy(first);
                idleRounds = moved ? 0 : idleRounds + 1;
                if (idleRounds <= spins && round % ROUNDS_BETWEEN_CLOCKS != 0 && limitNanos == FOREVER) {
                    Thread.onSpinWait();
                    continue;
                }
                long now = System.nanoTime();
                if (tickIfDue(now)) {
                    idleRounds = 0;
                }
                if (limitNanos != FOREVER && now - start >= limitNanos) {
                    break;
                }
                if (idleRounds > spins && !awaited.isDone()) {
                    idleSinceNanos = idleRounds == spins + 1 ? now : idleSinceNanos;
                    interrupted |= crowded
                            ? Backoff.giveWay(now - idleSinceNanos)
                            : Backoff.giveWayOnOwnCore(now - idleSinceNanos);
                }
            }
            return awaited.isDone();
        } finally {
            waiters.decrementAndGet();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            if (isBusy()) {
                wake();
            }
        }
    }

    public boolean isBusy() {
        for (Agent agent : agents) {
            if (agent.isBusy()) {
                return true;
            }
        }
        return false;
    }

    boolean hasWaiter() {
        return waiters.get() > 0;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean progressBusy(@Nullable Agent except) {
        boolean moved = false;
        for (Agent agent : agents) {
            if (agent != except && agent.isBusy()) {
                moved |= agent.progress();
            }
        }
        return moved;
    }

    private boolean tickIfDue(long nowNanos) {
        return nowNanos - nextTickNanos >= 0 && tick();
    }
}
