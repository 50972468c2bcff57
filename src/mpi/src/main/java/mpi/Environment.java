package mpi;

import static java.util.Objects.requireNonNullElse;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.JcclException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** This process's MPI, from {@code Init} to {@code Finalize}. The library tells this package from mpi.jar by this class. */
final class Environment {
    static final Map<Long, CommBacking> OPEN = new ConcurrentHashMap<>();

    static volatile boolean running;
    static volatile @Nullable Thread mainThread;
    static int threadLevel;
    static int worldRank;

    private Environment() {}

    static synchronized void start(int level) throws MPIException {
        if (mainThread != null) {
            throw new MPIException("MPI is already initialized.");
        }
        try {
            Communicator world = Jccl.init(config());
            worldRank = world.rank();
            int[] ranks = new int[world.size()];
            for (int rank = 0; rank < ranks.length; rank++) {
                ranks[rank] = rank;
            }
            CommBacking.predefined(Comm.WORLD, "MPI_COMM_WORLD", ranks, () -> world)
                    .communicator();
            CommBacking.predefined(Comm.SELF, "MPI_COMM_SELF", new int[] {worldRank}, () -> world.subset(worldRank));
        } catch (JcclException | IllegalArgumentException failure) {
            throw new MPIException(failure);
        }
        MPI.COMM_WORLD.setType(Comm.WORLD);
        MPI.COMM_SELF.setType(Comm.SELF);
        threadLevel = level;
        mainThread = Thread.currentThread();
        running = true;
    }

    /** Ends MPI. The barrier comes first: after it, no rank still needs anything from this one. */
    static void finish() throws MPIException {
        Errors.run(MPI.COMM_WORLD, world -> {
            world.communicator().named("MPI.Finalize").barrier();
            FreedRequests.settle();
            running = false;
            Closing.closeAll(world);
        });
        Errors.throwKept();
    }

    /** MPI lets a message stay unreceived, so that is only a warning unless the user has chosen. */
    private static Config config() {
        String chosen =
                System.getProperty("jccl.unreceived", "") + requireNonNullElse(System.getenv("JCCL_UNRECEIVED"), "");
        return chosen.isBlank() ? Config.defaults().with("unreceived", "warn") : Config.defaults();
    }
}
