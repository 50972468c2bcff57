package io.jccl.internal.bootstrap;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.log.Log;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A shutdown hook that acts once the program's own hooks have ended, so that those can still communicate.
 *
 * <p>The JDK has no list of hooks and no order among them, so this leans on how it runs them: one thread starts them all,
 * and then joins them in the same order. Hooks that come earlier have ended when that thread joins this one. Those that
 * come later are the threads that were made before this one was started, but began to run after it.
 */
final class LastHook extends Thread {
    /** What began the JVM's shutdown. */
    enum Cause {
        /** The last of the program's threads has returned. */
        RETURN,
        EXIT,
        SIGNAL
    }

    /** What the hook does. */
    interface Action {
        boolean isAnyCommunicatorOpen();

        void atExit(Cause cause);
    }

    private static final String NAME = "jccl-exit";

    private final Action action;
    private Thread exiting = this;
    private Set<Thread> alreadyRunning = Set.copyOf(Threads.all());
    private long firstNewThreadId;

    private LastHook(Action action) {
        super(NAME);

        this.action = action;
    }

    /** Returns false if the JVM is shutting down already. */
    static boolean add(Action action) {
        try {
            Runtime.getRuntime().addShutdownHook(new LastHook(action));
            return true;
        } catch (IllegalStateException shuttingDown) {
            return false;
        }
    }

    @Override
    public void start() {
        exiting = currentThread();
        firstNewThreadId = Thread.ofPlatform().unstarted(this).threadId();
        // An earlier hook may have made a thread and not yet started it, and that one would pass for a later hook.
        awaitWhile(this::isAnyNewThreadBusy, Durations.HOOK_SETTLE_NANOS);
        alreadyRunning = Set.copyOf(Threads.all());
        super.start();
    }

    @Override
    public void run() {
        if (!awaitWhile(this::isAnyOtherHookRunning, Durations.OTHER_HOOKS_NANOS)) {
            Log.warn(
                    "the program's shutdown hooks have run for "
                            + Duration.ofNanos(Durations.OTHER_HOOKS_NANOS).toMinutes()
                            + " minutes, so jccl closes its communicators and ends MPI; do long work before the JVM shuts down");
        }
        // Virtual threads cannot be listed, so one that is a hook is given time to close its communicators.
        awaitWhile(() -> action.isAnyCommunicatorOpen() && mayHaveVirtualThreads(), Durations.VIRTUAL_HOOK_NANOS);
        String name = exiting.getName();
        action.atExit(
                name.equals("DestroyJavaVM")
                        ? Cause.RETURN
                        : name.startsWith("SIG") && name.endsWith(" handler") ? Cause.SIGNAL : Cause.EXIT);
    }

    private boolean isAnyNewThreadBusy() {
        for (Thread thread : Threads.all()) {
            State state = thread.getState();
            if ((state == State.RUNNABLE || state == State.BLOCKED)
                    && !thread.isDaemon()
                    && !thread.equals(exiting)
                    && !alreadyRunning.contains(thread)) {
                return true;
            }
        }
        return false;
    }

    // Another hook that ends during isBeingJoined can make it return true wrongly, so it is asked twice.
    private boolean isAnyOtherHookRunning() {
        if (!isBeingJoined()) {
            return true;
        }
        LockSupport.parkNanos(Durations.HOOK_POLL_NANOS);
        for (Thread thread : Threads.all()) {
            if (thread.threadId() < firstNewThreadId
                    && !alreadyRunning.contains(thread)
                    && !thread.getName().equals(NAME)) {
                return true;
            }
        }
        return !isBeingJoined();
    }

    /** {@code join} waits on the joined thread's monitor. Once notified, a waiter is blocked until that is free. */
    private synchronized boolean isBeingJoined() {
        boolean waited = exiting.getState() == State.WAITING;
        notifyAll();
        return waited && exiting.getState() == State.BLOCKED;
    }

    private static boolean mayHaveVirtualThreads() {
        for (Thread thread : Threads.all()) {
            if (thread.getClass().getSimpleName().equals("CarrierThread")) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the condition ended in time. */
    private static boolean awaitWhile(BooleanSupplier condition, long limitNanos) {
        long startNanos = System.nanoTime();
        while (condition.getAsBoolean()) {
            if (System.nanoTime() - startNanos > limitNanos) {
                return false;
            }
            LockSupport.parkNanos(Durations.HOOK_POLL_NANOS);
        }
        return true;
    }
}
