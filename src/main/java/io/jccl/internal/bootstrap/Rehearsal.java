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
 * <p>{@code MPI_Init} calls {@code setenv}, which can crash a thread that is in {@code getenv}. The JDK gets there to word a
 * failed system call, and to find the time zone. So a rehearsal makes no call that can fail, and runs no code of the program's:
 * there is none under a logger that prints debug lines, or under a class loader of the program's own.
 */
final class Rehearsal {
    private final Thread thread;

    private Rehearsal(Runnable work) {
        thread = Threads.startDaemon("jccl-rehearsal", work);
    }

    /** Before MPI starts. */
    static Rehearsal start() {
        boolean safe =
                !Log.isDebugEnabled() && ClassLoader.getSystemClassLoader().equals(Rehearsal.class.getClassLoader());
        return new Rehearsal(safe ? Rehearsal::run : () -> {});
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
