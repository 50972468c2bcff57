package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jccl.Jccl;
import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import io.jccl.support.ChaosTransport;
import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import io.jccl.support.TransportContract;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class BindingsTest {
    @Test
    void threadsKeepTheContract() {
        for (List<Transport> transports : List.of(ThreadTransport.connect(3), ChaosTransport.connect(3, 1, 5))) {
            try (ExecutorService pool = Executors.newCachedThreadPool()) {
                transports.stream()
                        .map(transport -> CompletableFuture.runAsync(() -> TransportContract.check(transport), pool))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"mpijar,MpiJarTransport", "ffm,FfmTransport"})
    void eachBindingKeepsTheContract(String binding, String transport) throws Exception {
        Mpirun.Outcome outcome =
                Mpirun.ranks(3).env("JCCL_BINDING", binding).quickStart().run(Contract.class);
        assertThat(outcome.assertSucceeded().lines("kept by " + transport)).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"openmpi5,", "mpich4,", "mpich5,lib/libmpi_abi.so.1"})
    void otherMpisKeepTheContractWithNoMpiJar(String mpi, String library) throws Exception {
        assertThat(Installs.launch(mpi, 2)
                        .env(
                                "JCCL_LIBRARY",
                                library == null
                                        ? ""
                                        : Installs.mpi(mpi).resolve(library).toString())
                        .quickStart()
                        .run(Contract.class)
                        .assertSucceeded()
                        .lines("kept by FfmTransport"))
                .hasSize(2);
        assertThat(Installs.launch(mpi, 2)
                        .quickStart()
                        .run(Faults.class, "caught")
                        .assertSucceeded()
                        .lines("caught MismatchException"))
                .hasSize(2);
    }

    @Test
    void ranksFindEachOtherThroughAPortAndTheirHelpersStandAlone() throws Exception {
        for (Mpirun launch : List.of(
                Mpirun.ranks(2).env("JCCL_THREADS", "serialized"),
                Installs.launch("mpich4", 2).flags("-pmi-port"))) {
            Mpirun.Outcome outcome = launch.quickStart().run(Nested.class).assertSucceeded();
            assertThat(outcome.lines("ranks 2")).hasSize(2);
            assertThat(outcome.lines("helper of 1")).hasSize(2);
        }
    }

    @Test
    void aTaskOfASlurmStepWithNoPmiIsNoWorldOfOne() throws Exception {
        String classPath = Mpirun.testClassPath() + ":target/jccl.jar:target/lib/*";
        Mpirun.Outcome outcome = Mpirun.ranks(1)
                .env("SLURM_STEP_NUM_TASKS", "2")
                .env(
                        "JCCL_LIBRARY",
                        Installs.mpi("mpich4").resolve("lib/libmpi.so.12").toString())
                .exec(List.of(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        classPath,
                        Nested.class.getName(),
                        "helper"))
                .finish();
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.output()).contains("the launcher started 2 ranks", "srun --mpi");
    }

    @Test
    void aLibraryOfAnotherMpiThanTheLauncherIsRefused() throws Exception {
        Mpirun.Outcome outcome = Installs.launch("mpich5", 2)
                .env("JCCL_LIBRARY", "libmpi.so.40")
                .quickStart()
                .run(Churn.class);
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.output()).contains("they belong to different MPIs");
    }

    /** Both mocks only give Open MPI 6's version. The one with the standard ABI leaves all other calls to MPICH's. */
    @Test
    void openMpi6IsUsedThroughTheStandardAbi(@TempDir Path folder) throws Exception {
        Path real = Installs.mpi("mpich5").resolve("lib/libmpi_abi.so.1");
        assumeTrue(
                Mpirun.ranks(1)
                                .exec(List.of("sh", "-c", "command -v cc"))
                                .finish()
                                .status()
                        == 0,
                "skipped: no C compiler");
        Files.writeString(folder.resolve("mock.c"), """
                #include <string.h>
                int MPI_Get_library_version(char *text, int *length) {
                  *length = strlen(strcpy(text, "Open MPI v6.0.0, package: a mock"));
                  return 0;
                }
                """);
        String compile = "cd \"$0\" && cc -shared -fPIC mock.c -o ";
        Mpirun launch =
                Installs.launch("mpich5", 1).env("OMPI_COMM_WORLD_SIZE", "1").env("OMPI_LIBDIR_LOC", folder.toString());
        List<String> program = List.of(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                Mpirun.testClassPath() + ":target/jccl.jar:target/lib/*",
                Nested.class.getName(),
                "helper");

        launch.exec(List.of("sh", "-c", compile + "libmpi.so.40", folder.toString()))
                .finish()
                .assertSucceeded();
        assertThat(launch.exec(program).finish().output()).contains("Open MPI v6.0.0", "libmpi_abi.so.1 is missing");

        String twin = compile + "libmpi_abi.so.1 -Wl,--no-as-needed \"$1\" -Wl,-rpath,\"${1%/*}\"";
        launch.exec(List.of("sh", "-c", twin, folder.toString(), real.toString()))
                .finish()
                .assertSucceeded();
        assertThat(launch.exec(program).finish().assertSucceeded().lines("helper of 1"))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"/no/libmpi.so.40,is not a file", "libm.so.6,is not an MPI library"})
    void aBadLibraryIsNamed(String library, String complaint) {
        assertThatThrownBy(() ->
                        Jccl.init(Config.defaults().with("library", library).with("binding", "ffm")))
                .isInstanceOf(JcclException.class)
                .hasMessageContainingAll(library, complaint);
    }
}
