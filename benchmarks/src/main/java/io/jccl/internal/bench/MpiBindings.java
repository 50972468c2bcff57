package io.jccl.internal.bench;

import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.internal.bench.ffm.FfmSide;
import io.jccl.internal.bootstrap.Bindings;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.ffm.FfmBinding;
import io.jccl.internal.transport.ffm.LibraryFinder;

/** Gives the {@link Mpi} for the binding that jccl will use. */
final class MpiBindings {
    /** By name, since mpi.jar may be absent at run time. */
    private static final String MPI_JAR_SIDE = "io.jccl.internal.bench.mpijar.MpiJarSide";

    private MpiBindings() {}

    static Mpi load() {
        try {
            Settings settings = Settings.resolve(Config.defaults());
            Binding lifeCycle = Bindings.find(settings);
            if (lifeCycle instanceof FfmBinding
                    || settings.text(Setting.BINDING).equals("ffm")) {
                return new FfmSide(new LibraryFinder(settings.text(Setting.LIBRARY)).load(), lifeCycle);
            }
            return Class.forName(MPI_JAR_SIDE)
                    .asSubclass(Mpi.class)
                    .getConstructor()
                    .newInstance();
        } catch (IllegalArgumentException | JcclException | ReflectiveOperationException e) {
            throw new UsageException("--compare cannot call MPI: " + e.getMessage());
        }
    }
}
