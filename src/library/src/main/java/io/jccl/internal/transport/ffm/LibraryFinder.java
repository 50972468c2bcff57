package io.jccl.internal.transport.ffm;

import io.jccl.api.JcclException;
import io.jccl.internal.transport.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the MPI library that belongs to the launcher. With any other library, each process would start as a job of one
 * rank.
 */
public final class LibraryFinder {
    /** Debian names MPICH's library libmpich, and MVAPICH 4 restarted its version numbers at 0. */
    private static final List<String> MPICH_LIBRARIES =
            List.of("libmpi.so.12", "libmpich.so.12", "libmpi.so.0", "libmpi_abi.so.1");

    private static final Set<String> LAUNCHER_PROGRAMS = Set.of(
            "mpirun", "mpiexec", "orterun", "orted", "prterun", "prte", "prted", "hydra_pmi_proxy", "mpiexec.hydra");

    private final String setting;
    private final List<String> names = libraryNames(Launcher.ofThisProcess());
    private final List<Path> folders = new ArrayList<>(libraryFolders());

    /** {@code setting} is the {@code library} setting, empty if there is none. */
    public LibraryFinder(String setting) {
        this.setting = setting;
        for (String folder : System.getenv().getOrDefault("LD_LIBRARY_PATH", "").split(":", -1)) {
            if (!folder.isEmpty()) {
                folders.add(Path.of(folder));
            }
        }
    }

    /** The file that {@link #load} will take; null if that is left to the system's loader. */
    public @Nullable Path file() {
        if (!setting.isEmpty()) {
            return Path.of(setting);
        }
        for (Path folder : folders) {
            for (String name : names) {
                if (Files.exists(folder.resolve(name))) {
                    return folder.resolve(name);
                }
            }
        }
        return null;
    }

    public MpiLibrary load() {
        Signals.protect();
        Path file = file();
        for (String location : file == null
                ? names
                : List.of(Files.exists(file) ? file.toAbsolutePath().toString() : file.toString())) {
            MpiLibrary library = MpiLibrary.load(location);
            if (library != null) {
                return library;
            }
        }
        if (file != null) {
            throw new JcclException("the MPI library " + file
                    + (Files.isRegularFile(file)
                            ? " cannot be loaded; check what it needs with ldd"
                            : " is not a file; correct the library setting"));
        }
        throw new JcclException(
                "no MPI library found: looked for " + String.join(", ", names) + " in " + folders
                        + " and on the system's library path. Install Open MPI or MPICH, or give the library's path in JCCL_LIBRARY");
    }

    /** The versioned names of the libraries that work with a launcher, the likeliest first. */
    private static List<String> libraryNames(Launcher launcher) {
        if (launcher == Launcher.OPEN_MPI) {
            return List.of("libmpi.so.40", "libmpi_abi.so.1");
        }
        List<String> names = new ArrayList<>(launcher == Launcher.HYDRA ? List.of() : List.of("libmpi.so.40"));
        names.addAll(MPICH_LIBRARIES);
        return names;
    }

    /** The folders of the launcher's own installation that may hold its library. */
    private static List<Path> libraryFolders() {
        // Open MPI 5 announces its library folder.
        // That matters when its launcher, PRRTE, is installed under another prefix.
        String announced = System.getenv("OMPI_LIBDIR_LOC");
        if (announced != null && Launcher.ofThisProcess() != Launcher.HYDRA && Files.isDirectory(Path.of(announced))) {
            return List.of(Path.of(announced));
        }
        for (String ancestor = Launcher.parentOf("self"); ; ancestor = Launcher.parentOf(ancestor)) {
            try {
                Path program = Path.of("/proc/" + ancestor + "/exe").toRealPath();
                Path prefix = program.resolve("../..").normalize();
                if (LAUNCHER_PROGRAMS.contains(String.valueOf(program.getFileName()))) {
                    String multiarch = System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu";
                    return List.of(
                            prefix.resolve("lib"),
                            prefix.resolve("lib/release"),
                            prefix.resolve("lib64"),
                            prefix.resolve("lib").resolve(multiarch));
                }
            } catch (IOException notOurs) {
                return List.of();
            }
        }
    }
}
