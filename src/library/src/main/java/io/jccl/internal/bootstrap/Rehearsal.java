package io.jccl.internal.bootstrap;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.log.Log;
import io.jccl.internal.settings.Settings;

/**
 * Loads and links what init and a first call need while MPI starts, which is mostly waiting. It runs a world of one rank, in
 * memory.
 *
 * <p>{@code MPI_Init} calls {@code setenv}, which can crash a thread that is in {@code getenv}. The JVM gets there to word a
 * failed system call, and when it searches its libraries for a native method. So a rehearsal makes no call that can fail,
 * and is not the first to use a file or a channel. It is left out where it would run the program's code: under a logger that
 * prints debug lines, or a class loader of the program's own.
 */
final class Rehearsal {
    private final Thread thread;

    private Rehearsal(Runnable work) {
        thread = Threads.startDaemon("jccl-rehearsal", work);
    }

    /** Before MPI starts. */
    static Rehearsal start() {
        if (Log.isDebugEnabled() || !ClassLoader.getSystemClassLoader().equals(Rehearsal.class.getClassLoader())) {
            return new Rehearsal(() -> {});
        }
        // This links the native methods with which a rehearsal reads /proc.
        Cores.ofThisProcess();
        return new Rehearsal(Rehearsal::run);
    }

    /** Two threads that initialise the same classes could deadlock. */
    void await() {
        Threads.join(thread);
    }

    private static void run() {
        try (Communicator alone = ThreadJob.alone(Settings.defaults())) {
            alone.allReduce(0.0, ReduceOp.SUM);
        }
    }
}
