package io.jccl.internal.proxy;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Listener;
import io.jccl.internal.transport.ThreadLevel;
import org.jspecify.annotations.Nullable;

/**
 * Drives all of one rank's communicators.
 *
 * <p>The proxy is a step, not a thread. A rank is often bound to one core, where a hand-off costs more than a small
 * collective, so whoever waits does the work. The {@link ProxyThread} takes over only when nobody does.
 */
public final class Proxy {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final int POLLS_BETWEEN_CLOCKS = 64;

    /** These polls take a few microseconds, which is longer than a message takes between two running ranks. */
    private static final int SPINS = 200;

    private final Waiters waiters = new Waiters();
    private final Agents agents = new Agents();
    private final @Nullable Thread onlyCaller;
    private final @Nullable ProxyThread background;
    private final @Nullable Workers workers;
    private volatile long nextTickNanos = System.nanoTime();
    private volatile long tickPeriodNanos = Durations.TICK_NANOS;
    private volatile boolean crowded = true;
    private volatile IdleStrategy sharedCoreIdle = IdleStrategy.SHARED_CORE;
    volatile IdleStrategy backgroundIdle = IdleStrategy.SHARED_CORE.inBackground();

    /** Under {@link ThreadLevel#ONE_THREAD}, only the thread that makes the proxy may use it. */
    public Proxy(ThreadLevel level) {
        onlyCaller = level == ThreadLevel.ONE_THREAD ? Thread.currentThread() : null;
        background = level == ThreadLevel.MULTIPLE ? new ProxyThread(this) : null;
        workers = level == ThreadLevel.MULTIPLE ? new Workers() : null;
    }

    public void add(Agent agent) {
        agents.add(agent);
    }

    public void remove(Agent agent) {
        agents.remove(agent);
    }

    /** Has an agent polled from now on. Call it after the agent has become busy. */
    public void activate(Agent agent) {
        if (!agent.listed) {
            agents.list(agent);
        }
    }

    /** Adapts waiting to the host's load. Where ranks outnumber cores, spinning only keeps a peer from running. */
    public void setRanksPerCore(double ranksPerCore) {
        crowded = ranksPerCore > 1;
        tickPeriodNanos = Math.clamp(
                (long) (ranksPerCore * Durations.TICK_NANOS), Durations.TICK_NANOS, Durations.MAX_CROWDED_TICK_NANOS);
        sharedCoreIdle = IdleStrategy.forRanksPerCore(ranksPerCore);
        backgroundIdle = sharedCoreIdle.inBackground();
        waiters.setCores(Math.max(1, (int) (1 / ranksPerCore)));
    }

    /** How many empty polls a waiter should make before it reads the clock and idles. */
    public int spins() {
        return sharesCore() ? 0 : SPINS;
    }

    /** The worker pool, or null if MPI's thread level forbids the library threads of its own. */
    public @Nullable Workers workers() {
        return workers;
    }

    /** Whether work goes on while no caller is inside the library. */
    public boolean hasBackgroundThread() {
        return background != null;
    }

    public boolean isBackgroundThread() {
        return background != null && background.isCurrent();
    }

    /** Has the background thread tick even with nothing pending, often enough to tell peers with this timeout that this rank is alive. */
    public void stayResponsive(long timeoutNanos) {
        if (background != null) {
            background.tickEvery(
                    Math.clamp(timeoutNanos / 16, Durations.MIN_IDLE_TICK_NANOS, Durations.MAX_IDLE_TICK_NANOS));
        }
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

    /** One pass for a caller that polls. Returns whether anything moved. */
    public boolean poll() {
        boolean moved = agents.progressBusy(null);
        return tickIfDue(System.nanoTime()) || moved;
    }

    /**
     * Lets a peer on this core run. It is for a caller whose poll found nothing, and who will likely poll again at
     * once.
     */
    public void yieldIfCrowded() {
        if (sharesCore()) {
            IdleStrategy.SHARED_CORE.idle(0);
        }
    }

    /** Calls {@link Agent#tick} on every agent now, and schedules the next tick. Returns whether anything moved. */
    public boolean tick() {
        long start = System.nanoTime();
        boolean moved = false;
        for (Agent agent : agents.all()) {
            moved |= agent.tick(start);
        }
        agents.prune();
        Listener.retry();
        long end = System.nanoTime();
        // With many communicators a tick takes long,
        // so ticks are spaced out to leave a waiting rank's core nearly idle.
        nextTickNanos = end
                + (moved
                        ? Math.min(end - start, Durations.TICK_NANOS)
                        : Math.clamp(32 * (end - start), tickPeriodNanos, Durations.MAX_TICK_PAUSE_NANOS));
        return moved;
    }

    /**
     * Drives the agents, {@code first} before the others, until {@code awaited} is done or the time is up. Returns
     * whether it is done.
     */
    public boolean await(@Nullable Agent first, Awaited awaited, long limitNanos) {
        long startNanos = limitNanos == FOREVER ? 0 : System.nanoTime();
        boolean polls = false;
        try {
            awaited.setWaiter(Thread.currentThread());
            polls = waiters.tryPoll() || (first != null && waiters.sleep(first, awaited, limitNanos));
            if (polls || first == null) {
                pollUntil(first, awaited, startNanos, limitNanos);
            }
            return awaited.isDone();
        } finally {
            if (polls) {
                waiters.stopPolling();
            }
            awaited.setWaiter(null);
            if (isBusy()) {
                wake();
            }
        }
    }

    public boolean isBusy() {
        return agents.isAnyBusy() || Listener.areAnyUntold();
    }

    boolean hasWaiter() {
        return waiters.isAnyPolling();
    }

    private void pollUntil(@Nullable Agent first, Awaited awaited, long startNanos, long limitNanos) {
        boolean interrupted = false;
        try {
            int spins = spins();
            long idlePolls = 0;
            long idleSinceNanos = 0;
            long firstLookNanos = 0;
            for (long polls = 1; !awaited.isDone(); polls++) {
                boolean moved = first != null && first.progress();
                moved |= agents.progressBusy(first);
                idlePolls = moved ? 0 : idlePolls + 1;
                if (idlePolls <= spins && polls % POLLS_BETWEEN_CLOCKS != 0 && limitNanos == FOREVER) {
                    Thread.onSpinWait();
                    continue;
                }
                long now = System.nanoTime();
                firstLookNanos = firstLookNanos == 0 ? now : firstLookNanos;
                // Ranks that share a core begin to wait at about the same time. A tick right then would take the core
                // from those still working, so it is postponed.
                boolean putOff = crowded
                        && now - firstLookNanos < tickPeriodNanos
                        && now - nextTickNanos < Durations.MAX_TICK_DELAY_NANOS;
                if (!putOff && tickIfDue(now)) {
                    idlePolls = 0;
                }
                if (limitNanos != FOREVER && now - startNanos >= limitNanos) {
                    break;
                }
                if (idlePolls > spins && !awaited.isDone()) {
                    idleSinceNanos = idlePolls == spins + 1 ? now : idleSinceNanos;
                    awaited.onIdle(idleSinceNanos);
                    interrupted |= (sharesCore() ? sharedCoreIdle : IdleStrategy.OWN_CORE).idle(now - idleSinceNanos);
                    awaited.onIdle(idleSinceNanos);
                    if (Waiters.givesUp(awaited, interrupted)) {
                        break;
                    }
                }
            }
        } finally {
            Threads.restoreInterrupt(interrupted);
        }
    }

    /** Whether a waiter competes for its core, with other ranks or with sleeping waiters that it has to wake. */
    private boolean sharesCore() {
        return crowded || waiters.isAnyAsleep();
    }

    private boolean tickIfDue(long nowNanos) {
        return nowNanos - nextTickNanos >= 0 && tick();
    }
}
