package io.jccl.internal.transport.ffm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The kind of launcher that started this process, as far as the environment and the parent processes show. */
public enum Launcher {
    OPEN_MPI,
    /** The launcher of MPICH and its derivatives. */
    HYDRA,

    /** A resource manager's launcher, such as {@code srun}, which any MPI may be built for. */
    OTHER,
    NONE;

    /** The environment variables in which launchers give a process its rank. */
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

    /**
     * A lower bound on the job's ranks, from the environment. If mpirun runs inside a Slurm step, mpirun's number
     * counts.
     */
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

    /**
     * Whether the launcher was told to let the job go on after one of its ranks has died, as far as the environment
     * shows.
     */
    public static boolean survivesDeadRanks() {
        return List.of("1", "true").contains(String.valueOf(System.getenv("OMPI_MCA_orte_enable_recovery")));
    }

    /**
     * Whether this process inherited its rank from an ancestor that has started MPI. MPI would abort a second process
     * with that rank.
     */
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
     * Judges by a process's memory map. A wrapper may load libmpi without starting it, as with {@code LD_PRELOAD}, but
     * only a started MPI maps Open MPI's components or shared memory.
     */
    private static boolean hasStartedMpi(String maps) {
        if (maps.contains("/libmpi.so") || maps.contains("/libmpich.so") || maps.contains("/libmpi_abi.so")) {
            for (String line : maps.split("\n", -1)) {
                // Every JVM maps its performance counters as shared memory, so they are no sign of MPI.
                if (line.contains("/mca_pml_") || (line.contains(" rw-s ") && !line.contains("/hsperfdata_"))) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * The parent's pid, or "0" if there is none. It is read from {@code /proc}, as {@code ProcessHandle} would start a
     * thread pool, which takes a cold JVM 40 ms.
     */
    static String parentOf(String pid) {
        String status = procFile(pid, "status");
        int start = status.indexOf("PPid:");
        return start < 0
                ? "0"
                : status.substring(start + "PPid:".length(), status.indexOf('\n', start))
                        .strip();
    }

    /** Reads a file in {@code /proc}. The result is empty if the process has ended or is another user's. */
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

    /** The variable's value, or 0 if it is not set to a number. */
    private static int number(String variable) {
        String value = System.getenv(variable);
        return value != null && value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
    }
}
