package io.jccl.internal.reduce;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether vector kernels are worth using in this JVM. Without them results are the same, and large reductions slower. */
public final class Vectors {
    private static final @Nullable String OBSTACLE = findObstacle();

    public static final boolean USABLE = OBSTACLE == null;

    private Vectors() {}

    /** Why only plain loops are in use, with the cure; null if vectors are too. */
    public static @Nullable String obstacle() {
        return OBSTACLE;
    }

    private static @Nullable String findObstacle() {
        Optional<Module> api = ModuleLayer.boot().findModule("jdk.incubator.vector");
        if (api.isEmpty()) {
            return "the Vector API is not loaded; start java with --add-modules jdk.incubator.vector";
        }
        // Naming it in the module's descriptor would give every program that is compiled against that a warning.
        Vectors.class.getModule().addReads(api.get());
        String mode = System.getProperty("java.vm.info", "");
        if (mode.contains("interpreted") || mode.contains("emulated-client")) {
            return "the optimising compiler is off; drop -Xint or -XX:TieredStopAtLevel";
        }
        return null;
    }
}
