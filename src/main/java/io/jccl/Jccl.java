package io.jccl;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.RankBody;
import io.jccl.internal.bootstrap.MpiJob;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.settings.Settings;

/**
 * Where a program gets its first communicator.
 *
 * {@snippet :
 * try (Communicator world = Jccl.init()) {
 *     float[] gradients = compute(world.rank());
 *     world.allReduce(Span.of(gradients), ReduceOp.AVG);
 * }
 * }
 */
public final class Jccl {
    private Jccl() {}

    /** {@return a new communicator of all ranks of the job, with the default configuration} */
    public static Communicator init() {
        return init(Config.defaults());
    }

    /**
     * {@return a new communicator of all ranks of the job} Every rank must call it.
     *
     * <p>It starts MPI, which then ends with the JVM, or joins an MPI that the program started, which must then close
     * its communicators before it ends MPI. Without a launcher it gives one rank. From now on, an exception that
     * escapes {@code main} or the calling thread ends the whole job.
     */
    public static Communicator init(Config config) {
        return MpiJob.world(Settings.resolve(config));
    }

    /** Runs {@code body} on so many ranks, as threads of this JVM and with the default configuration. */
    public static void runInThreads(int ranks, RankBody body) {
        runInThreads(ranks, Config.defaults(), body);
    }

    /**
     * Runs {@code body} on so many ranks, as threads of this JVM with no MPI, and waits for them all.
     *
     * <p>A rank that fails ends the others: their calls throw, and their threads are interrupted. Its failure is then
     * thrown from here, in a {@link io.jccl.api.JcclException} if it is checked.
     */
    public static void runInThreads(int ranks, Config config, RankBody body) {
        ThreadJob.run(ranks, Settings.resolve(config), body);
    }
}
