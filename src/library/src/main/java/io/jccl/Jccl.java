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
 * Where a program gets its first communicator. Under a launcher, each process is one rank:
 *
 * {@snippet :
 * try (Communicator world = Jccl.init()) {
 *     float[] gradients = {world.rank(), 1};
 *     world.allReduce(Span.of(gradients), ReduceOp.AVG);
 * }
 * }
 *
 * <p>In a unit test, the ranks can be threads, with no MPI:
 *
 * {@snippet :
 * List<Long> sums = Jccl.callInThreads(3, comm -> comm.allReduce(comm.rank(), ReduceOp.SUM)); // [3, 3, 3]
 * }
 *
 * <p>{@link Communicator} states when calls block, and what they throw.
 */
public final class Jccl {
    private Jccl() {}

    /**
     * {@return a new communicator of all ranks of the job} It is {@link #init(Config)} with the default configuration.
     */
    public static Communicator init() {
        return init(Config.defaults());
    }

    /**
     * {@return a new communicator of all ranks of the job} Collective: it blocks until every rank has called it.
     *
     * <p>It starts MPI, which then ends after the program's shutdown hooks, or joins an MPI that the program started.
     * Without a launcher it gives one rank. From now on, an exception that escapes {@code main} or the calling thread
     * ends the whole job. Communicators that are still open when MPI ends are closed, and whatever {@code close()}
     * would have thrown fails the job.
     *
     * @throws IllegalArgumentException if a setting has a bad value
     * @throws io.jccl.api.MismatchException if ranks disagree on a setting that they must share
     * @throws io.jccl.api.JcclException if MPI cannot be found or started, or a tuning file or plan cannot be used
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

    /** Calls {@link #runInThreads(int, Config, RankBody)} with the default configuration. */
    public static void runInThreads(int ranks, RankBody body) {
        runInThreads(ranks, Config.defaults(), body);
    }

    /**
     * Runs {@code body} once for each rank, on threads of this JVM with no MPI, and blocks until all have ended.
     *
     * <p>A rank that fails ends the others: their calls throw, and their threads are interrupted. Its exception is then
     * thrown from here, wrapped in a {@link io.jccl.api.JcclException} if it is checked. A mistake that shows only as
     * the ranks end, such as a request that was never awaited, is thrown from here too.
     *
     * @throws IllegalArgumentException unless {@code ranks} is from 1 to 4096
     * @throws io.jccl.api.AbortedException if the calling thread is interrupted, which ends the ranks. The message says
     *     what each was waiting for
     */
    public static void runInThreads(int ranks, Config config, RankBody body) {
        ThreadJob.run(ranks, Settings.resolve(config), body);
    }

    /**
     * {@return each rank's result, by rank} It blocks and throws as {@link #runInThreads(int, Config, RankBody)} does.
     */
    public static <T extends @Nullable Object> List<T> callInThreads(int ranks, RankFunction<T> function) {
        return callInThreads(ranks, Config.defaults(), function);
    }

    /**
     * {@return each rank's result, by rank} It blocks and throws as {@link #runInThreads(int, Config, RankBody)} does.
     */
    public static <T extends @Nullable Object> List<T> callInThreads(
            int ranks, Config config, RankFunction<T> function) {
        Arguments.present(function, "function");
        Map<Integer, T> results = Collections.synchronizedMap(new TreeMap<Integer, T>());
        runInThreads(ranks, config, world -> results.put(world.rank(), function.call(world)));
        return Collections.unmodifiableList(new ArrayList<>(results.values()));
    }
}
