package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Footprint;
import io.jccl.support.Mpirun;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CollectivesTest {
    @ParameterizedTest
    @CsvSource({
        "1,SHARED_MEMORY,on,auto,false",
        "2,SHARED_MEMORY,on,ffm,true",
        "3,SHARED_MEMORY,off,mpijar,false",
        "8,SHARED_MEMORY,on,auto,false",
        "5,TCP,off,mpijar,false",
        "2,TCP,off,ffm,true",
        "3,UCX,off,mpijar,true",
        "2,UCX,on,ffm,false"
    })
    void everyAlgorithmMatchesTheSerialReference(
            int ranks, Mpirun.Fabric fabric, String shm, String binding, boolean talks) throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(ranks)
                .over(fabric)
                .env("JCCL_SHM", shm)
                .env("JCCL_BINDING", binding)
                .quickStart()
                .run(Sweep.class, Boolean.toString(talks))
                .assertSucceeded();
        assertThat(outcome.lines("passed")).hasSize(ranks);
        assertThat(outcome.output()).doesNotContain("jccl:", "SLF4J");
    }

    /** Over mpi.jar each send would allocate its request. */
    @Test
    void optimisedCodeIsRightAndAllocatesNothing() throws Exception {
        assertThat(Mpirun.ranks(2)
                        .env("JCCL_BINDING", "ffm")
                        .run(HotSweep.class)
                        .assertSucceeded()
                        .lines("passed"))
                .hasSize(2);
    }

    @Test
    void survivesUcxWithNothingSetByTheUser() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String library = Mpirun.ranks(1)
                .exec(List.of("mpirun-scripts/jccl", "classpath"))
                .finish()
                .output()
                .strip();
        List<String> command = new ArrayList<>(List.of(
                "mpirun --allow-run-as-root --oversubscribe -np 2 --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any"
                        .split(" ", -1)));
        command.addAll(
                List.of(java, "-cp", library + File.pathSeparator + Mpirun.testClassPath(), Churn.class.getName()));
        assertThat(Mpirun.ranks(2).exec(command).finish().assertSucceeded().lines("survived 8"))
                .hasSize(2);
    }

    @Test
    void staysUnder32MebibytesWhateverTheMessageSize() throws Exception {
        List<String> held = Mpirun.ranks(2)
                .java("-Xmx2g")
                .run(Footprint.class)
                .assertSucceeded()
                .lines("held ");
        assertThat(held)
                .hasSize(4)
                .allSatisfy(
                        line -> assertThat(Long.parseLong(line.substring(5))).isBetween(1L, 32L << 20));
    }

    @Test
    void logsOneLineForEachCallAtDebug() throws Exception {
        String provider = Path.of(org.slf4j.simple.SimpleLogger.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        Mpirun.Outcome outcome = Mpirun.ranks(1)
                .env("JCCL_ALGORITHM", " Ring ")
                .jccl(
                        "run",
                        "-cp",
                        Mpirun.testClassPath() + File.pathSeparator + provider,
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=debug",
                        Churn.class.getName());
        assertThat(outcome.assertSucceeded().output().lines().filter(line -> line.contains("DEBUG")))
                .singleElement()
                .asString()
                .contains("allReduce(1 INT64, SUM): ring, 1 channel");
    }
}
