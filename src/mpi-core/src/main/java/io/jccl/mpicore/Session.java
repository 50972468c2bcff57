package io.jccl.mpicore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** This process's MPI, from {@code Init} to {@code Finalize}. It can be started again afterwards. */
public final class Session {
    public static final double TICK_SECONDS = 1e-9;

    /** The communicators that have not been closed, by handle. */
    static final Map<Long, CommBacking> OPEN = new ConcurrentHashMap<>();

    private static final long ORIGIN_NANOS = System.nanoTime();

    private static volatile boolean running;
    private static volatile @Nullable Thread mainThread;
    private static @Nullable CommBacking world;
    private static int worldRank;
    private static @Nullable Runnable afterLastSend;

    private Session() {}

    /**
     * Starts jccl, with its settings from properties and the environment.
     *
     * @param policy the error handler that the predefined communicators start with
     * @param eagerBytes the longest standard send that the dialect's programs expect to return before it is received
     */
    public static void start(ErrorPolicy policy, long eagerBytes) {
        Communicator all = Jccl.init(config());
        worldRank = all.rank();
        int[] ranks = new int[all.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[rank] = rank;
        }
        OPEN.clear();
        Outbox.setEagerBytes(eagerBytes);
        world = CommBacking.predefined(CommBacking.WORLD, "MPI_COMM_WORLD", ranks, policy, () -> all);
        world.communicator();
        CommBacking.predefined(
                CommBacking.SELF, "MPI_COMM_SELF", new int[] {worldRank}, policy, () -> all.subset(worldRank));
        mainThread = Thread.currentThread();
        running = true;
    }

    /** Gives {@code Finalize} a step to run once every rank has reached it, and before communicators close. */
    public static void afterLastSend(Runnable step) {
        afterLastSend = step;
    }

    public static boolean isRunning() {
        return running;
    }

    public static boolean wasStarted() {
        return mainThread != null;
    }

    public static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    /** Only once it has been started. */
    public static CommBacking world() {
        return requireNonNull(world);
    }

    public static int worldRank() {
        return worldRank;
    }

    /** Null unless a communicator with this handle is open. */
    public static @Nullable CommBacking find(long handle) {
        return OPEN.get(handle);
    }

    /** Counts from some moment in this process's life. */
    public static double seconds() {
        return (double) (System.nanoTime() - ORIGIN_NANOS) * TICK_SECONDS;
    }

    public static String hostName() throws IOException {
        return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    }

    /** The barrier comes first: after it, no rank still needs anything from this one. */
    static void finish() {
        world().communicator().named("MPI.Finalize").barrier();
        FreedRequests.settle();
        if (afterLastSend != null) {
            afterLastSend.run();
        }
        running = false;
        Closing.closeAll(world());
    }

    /** MPI lets a message stay unreceived, so that is only a warning unless the user has chosen. */
    private static Config config() {
        String chosen =
                System.getProperty("jccl.unreceived", "") + requireNonNullElse(System.getenv("JCCL_UNRECEIVED"), "");
        return chosen.isBlank() ? Config.defaults().with("unreceived", "warn") : Config.defaults();
    }
}
