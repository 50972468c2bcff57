package io.jccl.internal.concurrent;

import java.util.Arrays;
import java.util.List;

/** Starting and awaiting the library's own threads. */
public final class Threads {
    private Threads() {}

    public static Thread startDaemon(String name, Runnable body) {
        return Thread.ofPlatform().name(name).daemon().start(body);
    }

    /** The platform threads that are alive. */
    public static List<Thread> all() {
        ThreadGroup top = Thread.currentThread().getThreadGroup();
        while (top.getParent() != null) {
            top = top.getParent();
        }
        Thread[] threads = new Thread[2 * top.activeCount() + 16];
        return Arrays.asList(threads).subList(0, top.enumerate(threads));
    }

    /** Waits for the thread to end even if the caller is interrupted, and leaves the interrupt flag set. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        restoreInterrupt(interrupted);
    }

    /** Sets the interrupt flag again if a wait had to clear it. */
    public static void restoreInterrupt(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
