package io.jccl.internal.concurrent;

/** Starting and awaiting the library's own threads. */
public final class Threads {
    private Threads() {}

    public static Thread startDaemon(String name, Runnable body) {
        return Thread.ofPlatform().name(name).daemon().start(body);
    }

    /** Waits through an interrupt, and keeps the flag. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
