package io.jccl.internal.transport.ffm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What can be told of the launcher that started this process, from the environment and from its ancestors. */
public enum Launcher {
    OPEN_MPI,
    /** MPICH's, or another that speaks PMI. */
    PMI,
    /** A resource manager's, which any MPI may be built for. */
    PMIX,
    NONE;

    private static final Set<String> PROGRAMS = Set.of(
            "mpirun", "mpiexec", "orterun", "orted", "prterun", "prte", "prted", "hydra_pmi_proxy", "mpiexec.hydra");

    public static Launcher ofThisProcess() {
        if (System.getenv("OMPI_COMM_WORLD_SIZE") != null) {
            return OPEN_MPI;
        } else if (System.getenv("PMIX_RANK") != null) {
            return PMIX;
        }
        return System.getenv("PMI_RANK") != null ? PMI : NONE;
    }

    /** How many ranks the launcher says that it started; 0 if it does not say. */
    public static int announcedRanks() {
        String ranks = System.getenv().getOrDefault("OMPI_COMM_WORLD_SIZE", System.getenv("PMI_SIZE"));
        return ranks != null && ranks.matches("\\d{1,9}") ? Integer.parseInt(ranks) : 0;
    }

    /** The versioned names of the libraries that work with it. MPICH's own ABI comes last, to be refused by name. */
    List<String> libraryNames() {
        return switch (this) {
            case OPEN_MPI -> List.of("libmpi.so.40");
            case PMI -> List.of("libmpi_abi.so.1", "libmpi.so.12");
            case PMIX, NONE -> List.of("libmpi.so.40", "libmpi_abi.so.1");
        };
    }

    /** The folders of the launcher's own installation that may hold its library. */
    static List<Path> libraryFolders() {
        for (Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
                ancestor.isPresent();
                ancestor = ancestor.get().parent()) {
            try {
                Path program = Path.of("/proc/" + ancestor.get().pid() + "/exe").toRealPath();
                Path prefix = program.resolve("../..").normalize();
                if (PROGRAMS.contains(String.valueOf(program.getFileName()))) {
                    String multiarch = System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu";
                    return List.of(
                            prefix.resolve("lib"),
                            prefix.resolve("lib64"),
                            prefix.resolve("lib").resolve(multiarch));
                }
            } catch (IOException notOurs) {
                break;
            }
        }
        return List.of();
    }
}
