package io.jccl;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.RankBody;
import io.jccl.api.RankFunction;
import io.jccl.internal.bootstrap.MpiJob;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.enqueue.Arguments;
import io.jccl.internal.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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
     * <p>It starts MPI, which then ends after the program's shutdown hooks, or joins an MPI that the program started.
     * Communicators that are still open when MPI ends are closed, and what {@code close()} would have thrown fails the
     * job. Without a launcher it gives one rank. From now on, an exception that escapes {@code main} or the calling
     * thread ends the whole job.
     */
    public static Communicator init(Config config) {
        return MpiJob.world(Settings.resolve(config));
    }

    /**
     * Ends the whole job at once with this exit status, as {@code MPI_Abort} does. It does not return, and no shutdown hook
     * runs. {@link Communicator#abort} fails one communicator instead.
     */
    public static void abort(int exitStatus) {
        MpiJob.abort(exitStatus);
    }

    /** {@return which of the programs in {@code mpirun A : B} this process runs, from 0} It is 0 until {@link #init}. */
    public static int appNumber() {
        return MpiJob.appNumber();
    }

    /** Runs {@code body} on so many ranks, as threads of this JVM and with the default configuration. */
    public static void runInThreads(int ranks, RankBody body) {
        runInThreads(ranks, Config.defaults(), body);
    }

    /**
     * Runs {@code body} on so many ranks, as threads of this JVM with no MPI, and waits for them all.
     *
     * <p>A rank that fails ends the others: their calls throw, and their threads are interrupted. Its failure is then
     * thrown from here, in a {@link io.jccl.api.JcclException} if it is checked. So is a mistake that comes to
     * light only as the ranks end, such as a request never awaited on a communicator never closed.
     */
    public static void runInThreads(int ranks, Config config, RankBody body) {
        ThreadJob.run(ranks, Settings.resolve(config), body);
    }

    /** {@return what {@code function} gives on each of so many ranks, by rank} They run as under {@link #runInThreads}. */
    public static <T extends @Nullable Object> List<T> callInThreads(int ranks, RankFunction<T> function) {
        return callInThreads(ranks, Config.defaults(), function);
    }

    /** {@return what {@code function} gives on each of so many ranks, by rank} They run as under {@link #runInThreads}. */
    public static <T extends @Nullable Object> List<T> callInThreads(
            int ranks, Config config, RankFunction<T> function) {
        Arguments.present(function, "function");
        Map<Integer, T> results = Collections.synchronizedMap(new TreeMap<Integer, T>());
        runInThreads(ranks, config, world -> results.put(world.rank(), function.call(world)));
        return Collections.unmodifiableList(new ArrayList<>(results.values()));
    }
}
