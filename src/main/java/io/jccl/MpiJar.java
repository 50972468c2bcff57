package io.jccl;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.internal.bootstrap.MpiJob;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.mpijar.MpiJarBinding;
import io.jccl.internal.transport.mpijar.MpiJarTransport;
import mpi.Intracomm;

/** For programs that already use Open MPI's mpi.jar. They close what they wrap before they call {@code MPI.Finalize}. */
public final class MpiJar {
    private MpiJar() {}

    /** {@return a communicator of the same ranks, with the default configuration} */
    public static Communicator wrap(Intracomm comm) {
        return wrap(comm, Config.defaults());
    }

    /**
     * {@return a communicator of the same ranks} Every rank of {@code comm} must call it. It works on a duplicate, so
     * the program's messages never meet the library's.
     */
    public static Communicator wrap(Intracomm comm, Config config) {
        Settings settings = Settings.resolve(config);
        if (comm == null || comm.isNull()) {
            throw new IllegalArgumentException(
                    "the MPI communicator is null or freed, or MPI has not been started; pass one that this rank is in");
        }
        return MpiJob.wrap(new MpiJarBinding(), () -> MpiJarTransport.duplicate(comm), settings);
    }
}
