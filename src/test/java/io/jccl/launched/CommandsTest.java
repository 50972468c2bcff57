package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.schedule.Collective;
import io.jccl.internal.tuning.TuningFile;
import io.jccl.support.Mpirun;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CommandsTest {
    @TempDir
    Path folder;

    @Test
    void tuneWritesAFileThatItsLayoutLoadsAndAnotherWarnsOf() throws Exception {
        String file = folder.resolve("my tuning.json").toString();
        assertThat(Mpirun.ranks(2)
                        .jccl(
                                "tune",
                                "-o",
                                file,
                                "--sizes",
                                "8,16K,16M",
                                "-d",
                                "double",
                                "--buffers",
                                "heap",
                                "allreduce")
                        .assertSucceeded()
                        .output())
                .contains("allreduce of 16777216 bytes: ", "100% done", "2 ranks on 1 host");
        assertThat(TuningFile.read(Path.of(file)).rules()).containsOnlyKeys(Collective.ALL_REDUCE);
        String report = Mpirun.ranks(2)
                .env("JCCL_TUNING", file)
                .jccl("doctor")
                .assertSucceeded()
                .output();
        assertThat(report)
                .contains(
                        "JDK",
                        "vectors",
                        "Open MPI ABI",
                        "THREAD_MULTIPLE",
                        "mpi.jar",
                        "/dev/shm",
                        "bound to cores",
                        "right on 2 ranks")
                .doesNotContain("another layout");
        assertThat(Mpirun.ranks(1)
                        .env("JCCL_TUNING", file)
                        .jccl("doctor")
                        .assertSucceeded()
                        .output())
                .contains("tuned for another layout");
    }

    @Test
    void doctorGivesAProblemWithItsCure() throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(1)
                .env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
                .jccl("doctor");
        assertThat(outcome.lines("problem"))
                .singleElement()
                .asString()
                .contains("vectors", "drop -Xint or -XX:TieredStopAtLevel");
    }

    @Test
    void doctorSaysWhenTheDefaultHeapsDoNotFit() throws Exception {
        assertThat(Mpirun.ranks(4).jccl("doctor").assertSucceeded().lines("problem  heaps"))
                .singleElement()
                .asString()
                .containsPattern("4 rank.* -Xmx\\d+m");
    }
}
