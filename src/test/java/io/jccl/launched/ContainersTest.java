package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rank runs in namespaces of its own, as under Apptainer. */
@Tag("slow")
class ContainersTest {
    @ParameterizedTest
    @ValueSource(strings = {"--user --map-current-user", "--user --map-current-user --pid --fork --mount-proc"})
    void ranksShareMemoryThatHasNoName(String namespaces) throws Exception {
        Mpirun.Outcome outcome = run(Mpirun.ranks(3).over(Mpirun.Fabric.TCP), namespaces);
        for (String line : List.of("shares true", "counted by SharedCounter", "allocated", "files 0")) {
            assertThat(outcome.lines(line)).as(outcome.output()).hasSize(3);
        }
        assertThat(outcome.output()).doesNotContain("jccl: warning");
    }

    /** MPICH needs no network here: its launcher gives each rank an open socket, and the ranks meet in /dev/shm. */
    @Test
    void ranksThatShareNoNamespaceAreToldTheCure() throws Exception {
        Mpirun.Outcome outcome = run(
                Installs.launch("mpich4", 2)
                        .env("UCX_TLS", "posix,self")
                        .env("UCX_POSIX_USE_PROC_LINK", "n")
                        .env("MPIR_CVAR_CH4_CMA_ENABLE", "0")
                        .env(
                                "JCCL_LIBRARY",
                                Installs.mpi("mpich4")
                                        .resolve("lib/libmpi.so.12")
                                        .toString()),
                "--user --net");
        for (String line : List.of("shares false", "counted by RemoteCounter", "refused")) {
            assertThat(outcome.lines(line)).as(outcome.output()).hasSize(2);
        }
        assertThat(outcome.lines("jccl: warning")).singleElement().asString().contains("their network namespace");
    }

    private static Mpirun.Outcome run(Mpirun launch, String namespaces) throws Exception {
        Installs.assumeNamespaces();
        String wrapper = "unshare " + namespaces;
        assumeTrue(
                Mpirun.ranks(1)
                                .exec(List.of("sh", "-c", wrapper + " true"))
                                .finish()
                                .status()
                        == 0,
                "skipped: no privilege for " + wrapper);
        // The launcher takes the first word that is no option as the program.
        return launch.flags(wrapper.split(" ", -1))
                .under("unshare", "-m", "sh", "-c", "mount -t tmpfs none /dev/shm && exec \"$@\"", "sh")
                .quickStart()
                .java("-XX:-UsePerfData")
                .run(Contained.class)
                .assertSucceeded();
    }
}
