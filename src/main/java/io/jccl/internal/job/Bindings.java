package io.jccl.internal.job;

import io.jccl.api.JcclException;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.Signals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the way to MPI that the settings ask for. */
public final class Bindings {
    private static final List<String> LAUNCHER_VARIABLES = List.of("OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK");

    private Bindings() {}

    /** Returns null for a program that has no use for MPI: no launcher started it, and it has not asked for any. */
    static @Nullable Binding choose(Settings settings) {
        boolean wanted = !settings.isDefault(Setting.BINDING)
                || LAUNCHER_VARIABLES.stream().anyMatch(name -> System.getenv(name) != null);
        Signals.protect();
        try {
            Binding binding = Class.forName("io.jccl.internal.transport.mpijar.MpiJarBinding")
                    .asSubclass(Binding.class)
                    .getConstructor()
                    .newInstance();
            return wanted || binding.isStarted() ? binding : null;
        } catch (ReflectiveOperationException | LinkageError missing) {
            if (!wanted) {
                return null;
            }
            throw new JcclException("mpi.jar cannot be loaded; start the program with jccl run", missing);
        }
    }
}
