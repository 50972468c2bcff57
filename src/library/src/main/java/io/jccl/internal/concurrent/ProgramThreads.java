package io.jccl.internal.concurrent;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tells the threads that may run the program's code from those of the JVM and the library. A thread that is not known counts as the
 * program's. So do those that serve virtual threads, which cannot be listed themselves.
 */
public final class ProgramThreads {
    private static final Pattern KNOWN_NAMES = Pattern.compile("jccl-(mpi|proxy|worker-\\d+|vector-warm-up)"
            + "|Reference Handler|Finalizer|Signal Dispatcher|Notification Thread|Attach Listener|Common-Cleaner|Cleaner-\\d+"
            + "|DestroyJavaVM|JFR (Recorder Thread|Periodic Tasks|Recording Scheduler)");

    private ProgramThreads() {}

    /** Whether each thread of the program passes the test. */
    public static boolean areAll(Predicate<Thread> test) {
        return Threads.all().stream()
                .allMatch(thread -> test.test(thread)
                        || KNOWN_NAMES.matcher(thread.getName()).matches()
                        || isLeftFromParallelStream(thread));
    }

    private static boolean isLeftFromParallelStream(Thread thread) {
        return thread instanceof ForkJoinWorkerThread worker
                && worker.getPool().equals(ForkJoinPool.commonPool())
                && worker.getPool().isQuiescent();
    }
}
