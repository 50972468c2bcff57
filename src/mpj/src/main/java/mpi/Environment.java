package mpi;

import io.jccl.api.JcclException;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.ErrorPolicy;
import io.jccl.mpicore.Session;
import io.jccl.mpicore.WrongDialect;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What this dialect keeps of the process's MPI. The library tells this package from mpi.jar by this class. */
final class Environment {
    /** The third of the words that {@code jccl run-mpj} puts first, after the rank and the size. */
    private static final String DEVICE = "jccldev";

    private static final int LAUNCHER_WORDS = 3;

    /** MPJ Express sends up to this much eagerly in a cluster. */
    private static final long EAGER_BYTES = 128 << 10;

    /** When {@link Session#seconds} was 0, in seconds since 1970. */
    @SuppressWarnings("TimeInStaticInitializer") // The two clocks' difference is the same whenever it is read.
    static final double ORIGIN_SECONDS =
            ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) / 1e6 - Session.seconds();

    static final Intracomm WORLD = new Intracomm(null);

    static byte @Nullable [] attachedBuffer;

    private Environment() {}

    /** Does nothing if MPI is running, as in MPJ Express. */
    static synchronized void start() {
        if (Session.isRunning()) {
            return;
        } else if (!Session.wasStarted()) {
            WrongDialect.watch(WrongDialect.USE_MPI);
        }
        try {
            Session.start(ErrorPolicy.RETURN, EAGER_BYTES);
            ObjectMessages.open();
        } catch (JcclException | IllegalArgumentException failure) {
            throw new MPIException(failure);
        }
        WORLD.bind(Session.world());
        MPI.COMM_WORLD = WORLD;
        MPI.COMM_SELF.bind(Session.find(CommBacking.SELF));
    }

    static String[] withoutLauncherWords(String[] args) {
        return args != null && args.length >= LAUNCHER_WORDS && DEVICE.equals(args[LAUNCHER_WORDS - 1])
                ? Arrays.copyOfRange(args, LAUNCHER_WORDS, args.length)
                : args;
    }
}
