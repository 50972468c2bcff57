package io.jccl.internal.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.api.JcclException;
import io.jccl.internal.log.Log;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.Binding;
import io.jccl.internal.transport.MpiTransport;
import io.jccl.internal.transport.Signals;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.ffm.FfmBinding;
import io.jccl.internal.transport.ffm.FfmTransport;
import io.jccl.internal.transport.ffm.Launcher;
import io.jccl.internal.transport.ffm.LibraryFinder;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the way to MPI. Wherever mpi.jar is usable it starts and ends MPI, under either binding, because it refuses to
 * work with an MPI that was started behind its back. The {@code binding} setting then says only who moves the data.
 */
public final class Bindings {
    private static final String MPI_JAR_BINDING = "io.jccl.internal.transport.mpijar.MpiJarBinding";
    private static final String JNI_LIBRARY = "libmpi_java.so";

    private Bindings() {}

    /** The binding that starts and ends MPI. */
    public static Binding find(Settings settings) {
        LibraryFinder finder = new LibraryFinder(settings.text(Setting.LIBRARY));
        String obstacle = obstacleToMpiJar(finder);
        if (obstacle == null) {
            try {
                Signals.protect();
                readMpiJar();
                return Class.forName(MPI_JAR_BINDING)
                        .asSubclass(Binding.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException | LinkageError broken) {
                obstacle = "it does not load: " + Objects.requireNonNullElse(broken.getCause(), broken);
            }
        }
        if (asksFor("mpijar", settings)) {
            throw mpiJarUnusable(obstacle);
        }
        return new FfmBinding(finder.load());
    }

    /** Whether init should start MPI: a launcher started this process, or a setting asks for MPI. */
    static boolean isMpiWanted(Settings settings) {
        if (Launcher.ofThisProcess() != Launcher.NONE && Launcher.isHelperOfARank()) {
            Log.warnOnce(
                    "helper",
                    "this process was started by a rank of an MPI job, not by its launcher, so it runs as a world of one rank. "
                            + "To silence this, start it without the launcher's OMPI_*, PMIX_* and PMI_* variables");
            return false;
        }
        return Launcher.ofThisProcess() != Launcher.NONE
                || !settings.isDefault(Setting.BINDING)
                || !settings.isDefault(Setting.LIBRARY);
    }

    static boolean hasProgramLoadedMpiJar() {
        try (InputStream maps = new FileInputStream("/proc/self/maps")) {
            return new String(maps.readAllBytes(), UTF_8).contains(JNI_LIBRARY);
        } catch (IOException notLinux) {
            return false;
        }
    }

    /** The transport that the settings ask for, over the same MPI communicator as {@code base}. */
    public static Transport forData(Transport base, Settings settings) {
        if (base instanceof FfmTransport && asksFor("mpijar", settings)) {
            throw mpiJarUnusable("MPI has been started without it");
        } else if (base instanceof MpiTransport mpi && !(base instanceof FfmTransport) && asksFor("ffm", settings)) {
            return new FfmTransport(new LibraryFinder(settings.text(Setting.LIBRARY)).load(), mpi.communicatorHandle());
        }
        return base;
    }

    /** Catches a library from another MPI than the launcher, which starts each process as a job of its own. */
    static <T extends Transport> T checkedWorld(T world) {
        if (world.size() < Launcher.announcedRanks()) {
            throw new JcclException("the launcher started " + Launcher.announcedRanks()
                    + " ranks but the MPI library sees only " + (world.size() == 1 ? "this one" : world.size())
                    + ", so they belong to different MPIs or have no PMI in common; use the library's own mpirun, set JCCL_LIBRARY to the launcher's "
                    + "library, or give srun --mpi=pmix or --mpi=pmi2");
        }
        return world;
    }

    /** Why mpi.jar cannot be used, or null if it can. This loads no native library, because a wrong libmpi, once loaded, would hide the right one. */
    public static @Nullable String obstacleToMpiJar(LibraryFinder finder) {
        if (resource("mpi/MPI.class") == null) {
            return "it is not on the class path";
        } else if (isOwnMpiPackage()) {
            return "jccl's own mpi package stands in for it";
        } else if (hasProgramLoadedMpiJar()) {
            return null;
        } else if (Launcher.ofThisProcess() == Launcher.HYDRA) {
            return "the launcher is not Open MPI's";
        }
        Path library = finder.file();
        for (String folder : System.getProperty("java.library.path", "").split(File.pathSeparator, -1)) {
            Path jni = Path.of(folder, JNI_LIBRARY);
            if (Files.exists(jni)) {
                return library == null || areSiblings(jni, library) ? null : jni + " does not belong to " + library;
            }
        }
        return JNI_LIBRARY + " is not on java.library.path";
    }

    /** Whether package {@code mpi} is the one that runs on jccl. A program's fat jar may have the real one further on. */
    public static boolean isOwnMpiPackage() {
        String own = resource("mpi/Environment.class");
        return own != null && own.replace("Environment.class", "MPI.class").equals(resource("mpi/MPI.class"));
    }

    /** Lets the module, if the library is loaded as one, use mpi.jar wherever that is. Naming it in the descriptor would not. */
    public static void readMpiJar() {
        try {
            Bindings.class
                    .getModule()
                    .addReads(Class.forName("mpi.Comm", false, Bindings.class.getClassLoader())
                            .getModule());
        } catch (ClassNotFoundException absent) {
            throw mpiJarUnusable("it is not on the class path");
        }
    }

    private static @Nullable String resource(String name) {
        java.net.URL url = Bindings.class.getClassLoader().getResource(name);
        return url == null ? null : url.toString();
    }

    private static boolean areSiblings(Path jni, Path library) {
        try {
            Path real = library.toRealPath();
            return String.valueOf(real.getFileName()).startsWith("libmpi.so.40")
                    && Objects.equals(jni.toRealPath().getParent(), real.getParent());
        } catch (IOException missing) {
            return false;
        }
    }

    private static boolean asksFor(String binding, Settings settings) {
        return settings.text(Setting.BINDING).equals(binding);
    }

    private static JcclException mpiJarUnusable(String obstacle) {
        return new JcclException("binding=mpijar needs mpi.jar, but " + obstacle
                + "; start the program with jccl run, or use binding=auto");
    }
}
