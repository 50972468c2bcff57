package mpi;

import io.jccl.api.JcclException;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.ErrorPolicy;
import io.jccl.mpicore.Session;
import io.jccl.mpicore.WrongDialect;
import org.jspecify.annotations.Nullable;

/** What this dialect keeps of the process's MPI. The library tells this package from mpi.jar by this class. */
final class Environment {
    /** Open MPI sends up to this much eagerly over TCP. */
    private static final long EAGER_BYTES = 64 << 10;

    static int threadLevel;
    static byte @Nullable [] attachedBuffer;

    private Environment() {}

    static synchronized void start(int level) throws MPIException {
        if (Session.wasStarted()) {
            throw new MPIException("MPI is already initialized.");
        }
        threadLevel = level;
        WrongDialect.watch(WrongDialect.USE_MPJ);
        try {
            Session.start(ErrorPolicy.FATAL, EAGER_BYTES);
        } catch (JcclException | IllegalArgumentException failure) {
            throw new MPIException(failure);
        }
        MPI.COMM_WORLD.setType((int) CommBacking.WORLD);
        MPI.COMM_SELF.setType((int) CommBacking.SELF);
    }
}
