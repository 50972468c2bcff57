package io.jccl.internal.transport.ffm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What can be told of the launcher that started this process, from the environment and from its ancestors. */
public enum Launcher {
    OPEN_MPI,
    /** That of MPICH and its kin. */
    HYDRA,

    /** A resource manager's, such as {@code srun}, which any MPI may be built for. */
    OTHER,
    NONE;

    /** Those that give a process's rank. */
    private static final List<String> RANK_VARIABLES =
            List.of("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID");

    public static Launcher ofThisProcess() {
        if (System.getenv("OMPI_COMM_WORLD_SIZE") != null) {
            return OPEN_MPI;
        } else if (System.getenv("MPI_LOCALNRANKS") != null
                && (System.getenv("PMI_RANK") != null || System.getenv("PMI_PORT") != null)) {
            return HYDRA;
        }
        return rankVariable() != null || System.getenv("PMI_PORT") != null || number("SLURM_STEP_NUM_TASKS") > 1
                ? OTHER
                : NONE;
    }

    /** How many ranks the launcher has started at least, by what it says. One inside a Slurm step is the one that counts. */
    public static int announcedRanks() {
        Launcher launcher = ofThisProcess();
        if (launcher == OPEN_MPI) {
            return number("OMPI_COMM_WORLD_SIZE");
        }
        int ranks = Math.max(
                number("PMI_SIZE"), launcher == HYDRA ? number("MPI_LOCALNRANKS") : number("SLURM_STEP_NUM_TASKS"));
        for (String variable : RANK_VARIABLES) {
            ranks = Math.max(ranks, number(variable) + 1);
        }
        return ranks;
    }

    /** Whether it was told to let the job go on after one of its ranks has died, as far as the environment shows. */
    public static boolean survivesDeadRanks() {
        return List.of("1", "true").contains(String.valueOf(System.getenv("OMPI_MCA_orte_enable_recovery")));
    }

    /** Whether the rank that the environment speaks of is a process that started this one. MPI would abort a second claimant. */
    public static boolean isHelperOfARank() {
        String variable = Objects.requireNonNullElse(rankVariable(), "SLURM_PROCID");
        String entry = "\0" + variable + "=" + System.getenv(variable) + "\0";
        for (String pid = parentOf("self"); ('\0' + procFile(pid, "environ")).contains(entry); pid = parentOf(pid)) {
            if (hasStartedMpi(procFile(pid, "maps"))) {
                return true;
            }
        }
        return false;
    }

    /**
     * A wrapper may have the library without ever starting it, as through {@code LD_PRELOAD}. Only a started MPI maps Open
     * MPI's components, or shared memory.
     */
    private static boolean hasStartedMpi(String maps) {
        if (maps.contains("/libmpi.so") || maps.contains("/libmpich.so") || maps.contains("/libmpi_abi.so")) {
            for (String line : maps.split("\n", -1)) {
                // A JVM shares its performance counters, MPI or not.
                if (line.contains("/mca_pml_") || (line.contains(" rw-s ") && !line.contains("/hsperfdata_"))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** "0" if it has none. {@code ProcessHandle} would start a thread pool, which takes a cold JVM 40 ms. */
    static String parentOf(String pid) {
        String status = procFile(pid, "status");
        int start = status.indexOf("PPid:");
        return start < 0
                ? "0"
                : status.substring(start + "PPid:".length(), status.indexOf('\n', start))
                        .strip();
    }

    /** Empty for a process that is gone, or another user's. */
    private static String procFile(String pid, String name) {
        try (InputStream file = new FileInputStream("/proc/" + pid + "/" + name)) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException unreadable) {
            return "";
        }
    }

    private static @Nullable String rankVariable() {
        for (String variable : RANK_VARIABLES) {
            if (System.getenv(variable) != null) {
                return variable;
            }
        }
        return null;
    }

    /** 0 if the variable is not set to one. */
    private static int number(String variable) {
        String value = System.getenv(variable);
        return value != null && value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
    }
}
