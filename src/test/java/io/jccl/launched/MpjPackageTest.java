package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import io.jccl.support.PublicMethods;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Launches the programs for mpiJava 1.2, which are in {@code src/mpj}. */
@Tag("slow")
class MpjPackageTest {
    private static final String PROGRAMS = "src/mpj/target/test-classes";
    private static final String CLASS_PATH = PROGRAMS + ":" + Mpirun.testClassPath();
    private static final String QUICK = "-XX:TieredStopAtLevel=1";
    private static final String EXAMPLE = "docs/examples/MpjWordCount.java";

    @ParameterizedTest
    @ValueSource(strings = {"default", "shm=off", "mpich4"})
    void theTourPasses(String way) throws Exception {
        int ranks = way.equals("default") ? 4 : 3;
        Mpirun launch = way.equals("mpich4") ? Installs.launch(way, ranks) : Mpirun.ranks(ranks);
        Mpirun.Outcome outcome = launch.env("JCCL_SHM", way.equals("shm=off") ? "off" : "on")
                .jccl(
                        "run-mpj",
                        QUICK,
                        "-Djdk.serialFilter=!io.jccl.mpj.ObjectsEverywhere$Forbidden",
                        "-cp",
                        CLASS_PATH,
                        "io.jccl.mpj.Tour",
                        "own",
                        "two words")
                .assertSucceeded();
        assertThat(outcome.lines("passed")).hasSize(ranks);
        assertThat(outcome.lines("jccl:")).isEmpty();
    }

    @Test
    void everyPublicMethodIsCalledByAProgram() throws Exception {
        PublicMethods methods = new PublicMethods(Path.of("target/jccl-mpj.jar"), Set.of());
        assertThat(methods.all()).hasSizeGreaterThan(120);
        // Only jccl calls a user's function.
        assertThat(methods.uncalledBy(Path.of(PROGRAMS, "io/jccl/mpj")))
                .singleElement()
                .asString()
                .startsWith("mpi/User_function.Call(");
    }

    @ParameterizedTest
    @CsvSource({"abort, 9, ''", "fatal, 6, its error handler is not", "uncaught, 1, MPIException: MPI_ERR_RANK"})
    void anErrorOnOneRankEndsTheJob(String way, int status, String words) throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(2).jccl("run-mpj", QUICK, "-cp", CLASS_PATH, "io.jccl.mpj.Mistaken", way);
        assertThat(outcome.output()).contains(words);
        assertThat(outcome.status()).isEqualTo(status);
    }

    @Test
    void theClassesOfASourceFileTravelAsObjects() throws Exception {
        assertThat(Mpirun.ranks(2)
                        .jccl("run-mpj", QUICK, EXAMPLE, "to", "be", "or", "not", "to", "be")
                        .assertSucceeded()
                        .lines("counts"))
                .containsExactly("counts {be=2, not=1, or=1, to=2}");
    }

    @Test
    void theBenchmarkChecksAndTimesEachSize() throws Exception {
        assertThat(Mpirun.ranks(3)
                        .jccl("run-mpj", QUICK, "docs/examples/MpjTimes.java", "0.02")
                        .assertSucceeded()
                        .lines("bytes"))
                .hasSize(6);
    }

    @Test
    void aSourceFileForTheOtherDialectIsRefused() throws Exception {
        assertTold("run-mpj", "run-mpi", EXAMPLE);
        assertTold("run-mpj", "run", EXAMPLE);
        assertTold("run-mpi", "run-mpj", "docs/examples/MpiSolver.java");
    }

    @Test
    void soIsAClass(@TempDir Path folder) throws Exception {
        compile(folder, "mpj", Path.of(EXAMPLE));
        assertTold("run-mpj", "run-mpi", "-cp", folder.toString(), "MpjWordCount");
        assertTold("run-mpj", "run-mpi", "-cp", CLASS_PATH, "io.jccl.mpj.Mistaken", "uncaught");

        for (String start : List.of("Init(args)", "InitThread(args, 0)")) {
            compile(
                    folder,
                    "mpi",
                    Files.writeString(
                            folder.resolve("Ranks.java"),
                            "class Ranks { void main(String[] args) throws Exception { mpi.MPI." + start
                                    + "; mpi.MPI.COMM_WORLD.getRank(); } }"));
            assertTold("run-mpi", "run-mpj", "-cp", folder.toString(), "Ranks");
        }
    }

    private static void compile(Path folder, String dialect, Path source) {
        String classPath = "target/jccl-" + dialect + ".jar:target/lib/jccl-mpi-core.jar:target/jccl.jar";
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-cp", classPath, "-d", folder.toString(), source.toString()))
                .isZero();
    }

    private static void assertTold(String rightCommand, String wrongCommand, String... arguments) throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(1).jccl(wrongCommand, arguments);
        assertThat(outcome.output()).contains("Start it with jccl " + rightCommand);
        assertThat(outcome.status()).isNotZero();
    }
}
