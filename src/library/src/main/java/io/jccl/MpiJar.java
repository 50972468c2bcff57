package io.jccl;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.internal.bootstrap.Bindings;
import io.jccl.internal.bootstrap.Bootstrap;
import io.jccl.internal.bootstrap.MpiJob;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.mpijar.MpiJarBinding;
import io.jccl.internal.transport.mpijar.MpiJarTransport;
import mpi.Intracomm;

/**
 * Makes communicators from those of Open MPI's mpi.jar, for programs that already use it. {@code MPI.Finalize} closes
 * any that are left open.
 *
 * {@snippet :
 * mpi.MPI.Init(new String[0]);
 * try (Communicator wrapped = MpiJar.wrap(mpi.MPI.COMM_WORLD)) {
 *     wrapped.allReduce(Span.of(new double[100]), ReduceOp.SUM);
 * }
 * mpi.MPI.Finalize();
 * }
 */
public final class MpiJar {
    static {
        Bindings.readMpiJar();
    }

    private MpiJar() {}

    /**
     * {@return a communicator of the same ranks} It is {@link #wrap(Intracomm, Config)} with the default configuration.
     */
    public static Communicator wrap(Intracomm comm) {
        return wrap(comm, Config.defaults());
    }

    /**
     * {@return a communicator of the same ranks} Collective: it blocks until every rank of {@code comm} has called it.
     * It works on a duplicate of {@code comm}, so the program's MPI messages never mix with the library's.
     *
     * @throws IllegalArgumentException if {@code comm} is null or freed, or a setting has a bad value
     * @throws io.jccl.api.MismatchException if ranks disagree on a setting that they must share
     */
    public static Communicator wrap(Intracomm comm, Config config) {
        Settings settings = Settings.resolve(config);
        if (comm == null || comm.isNull()) {
            throw new IllegalArgumentException(
                    "the MPI communicator is null or freed, or MPI has not been started; pass one that this rank is in");
        }
        if (Bindings.isOwnMpiPackage()) {
            return Bootstrap.derive(communicatorBehind(comm), settings);
        }
        return MpiJob.wrap(new MpiJarBinding(), () -> MpiJarTransport.duplicate(comm), settings);
    }

    // By name: the library does not depend on its own mpi package, which has no public member that mpi.jar has not.
    private static Communicator communicatorBehind(Intracomm comm) {
        try {
            java.lang.reflect.Method accessor = mpi.Comm.class.getDeclaredMethod("jcclCommunicator");
            accessor.setAccessible(true);
            return (Communicator) accessor.invoke(comm);
        } catch (ReflectiveOperationException unusable) {
            throw new IllegalStateException(
                    "the MPI communicator cannot be wrapped; call wrap between MPI.Init and MPI.Finalize", unusable);
        }
    }
}
