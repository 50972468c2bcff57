package io.jccl.internal.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Loads the {@link Mpi} for the binding that jccl will use: by name, since a build may have no mpi.jar. */
final class MpiBindings {
    private static final String AUTO = "auto";

    private record Binding(String name, String className) {}

    /** In the order that jccl's {@code auto} tries them. A constructor throws if its binding is unusable. */
    private static final List<Binding> BINDINGS =
            List.of(new Binding("mpijar", "io.jccl.internal.bench.mpijar.MpiJarSide"));

    private MpiBindings() {}

    static Mpi load() {
        String wanted = Stream.of(System.getProperty("jccl.binding"), System.getenv("JCCL_BINDING"))
                .filter(value -> value != null && !value.isBlank())
                .map(value -> value.strip().toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse(AUTO);
        List<String> tried = new ArrayList<>();
        for (Binding binding : BINDINGS) {
            if (!wanted.equals(AUTO) && !wanted.equals(binding.name())) {
                tried.add(binding.name() + " is not the binding asked for");
                continue;
            }
            try {
                return Class.forName(binding.className())
                        .asSubclass(Mpi.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException | LinkageError e) {
                tried.add(binding.name() + " did not load (" + Objects.requireNonNullElse(e.getCause(), e) + ")");
            }
        }
        throw new UsageException("--compare cannot call MPI with binding=" + wanted + ": " + String.join("; ", tried)
                + ". native-config/setup supplies mpi.jar");
    }
}
