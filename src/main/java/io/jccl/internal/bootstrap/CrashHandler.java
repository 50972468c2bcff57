package io.jccl.internal.bootstrap;

import io.jccl.api.AbortedException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends the job when an exception escapes {@code main}. The JVM would otherwise wait, for its other threads and then in
 * {@code MPI_Finalize}, while the other ranks compute or hang.
 */
final class CrashHandler implements Thread.UncaughtExceptionHandler {
    /** A rank that only heard of a failure lets the rank that had it print first: the launcher kills at the first exit. */
    private static final long COURTESY_NANOS = 1_000_000_000;

    private final Thread.UncaughtExceptionHandler previous;

    private CrashHandler(Thread.UncaughtExceptionHandler previous) {
        this.previous = previous;
    }

    /** Watches the main thread, and the current one, which is starting the library. */
    static void install() {
        ThreadGroup top = Thread.currentThread().getThreadGroup();
        while (top.getParent() != null) {
            top = top.getParent();
        }
        Thread[] threads = new Thread[2 * top.activeCount() + 16];
        for (Thread thread : Arrays.copyOf(threads, top.enumerate(threads))) {
            if (thread.getName().equals("main")) {
                install(thread);
            }
        }
        install(Thread.currentThread());
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        try {
            previous.uncaughtException(thread, thrown);
            System.out.flush();
            System.err.flush();
            long start = System.nanoTime();
            while (thrown instanceof AbortedException && System.nanoTime() - start < COURTESY_NANOS) {
                LockSupport.parkNanos(COURTESY_NANOS / 10);
            }
        } finally {
            // A launcher ends every rank once one has exited with an error.
            Runtime.getRuntime().halt(1);
        }
    }

    private static void install(Thread thread) {
        Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
        if (handler != null && !(handler instanceof CrashHandler)) {
            thread.setUncaughtExceptionHandler(new CrashHandler(handler));
        }
    }
}
