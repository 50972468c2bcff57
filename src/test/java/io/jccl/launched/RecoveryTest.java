package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The survivors of {@code kill -9} learn who is gone, go on without them, and exit. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RecoveryTest {
    private static final String ON_HOSTS =
            Mpirun.ROOT.resolve("mpirun-scripts/on-hosts").toString();

    /** Survivors idle for up to 30 s as they exit, so the next test runs meanwhile. */
    private static final List<Mpirun.Running> EXITING = new ArrayList<>();

    @AfterAll
    static void everyJobExits() {
        assertAll(EXITING.stream()
                .map(job -> () -> assertThat(job.finish().assertSucceeded().output())
                        .doesNotContain("Exception", "the job has failed")));
    }

    private static void assertSurvives(Mpirun job, String seed, int first, int second) throws Exception {
        Mpirun.Running running = job.quickStart()
                .flags("--enable-recovery")
                .env("JCCL_TIMEOUT", "3s")
                .start(Losses.class, seed, Integer.toString(first), Integer.toString(second));
        String output = running.awaitOutput(
                text -> text.lines().filter("finished as one of 2"::equals).count() == 2);
        EXITING.add(running);
        assertThat(output.lines().filter(line -> line.startsWith("lost ")))
                .as(output)
                .containsExactlyInAnyOrderElementsOf(Stream.of(first, first, first, second, second)
                        .map(rank -> "lost [" + rank + "]")
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 2, on", "2, 3, 1, off"})
    void onOneHost(String seed, int first, int second, String shm) throws Exception {
        assertSurvives(Mpirun.ranks(4).env("JCCL_SHM", shm), seed, first, second);
    }

    @Test
    void onAHostEach() throws Exception {
        Installs.assumeNamespaces();
        assertSurvives(Mpirun.ranks(4).under(ON_HOSTS, "1,1,1,1"), "4", 2, 1);
    }

    /** Open MPI 4's mpirun never exits once a remote host has lost only some of its ranks. */
    @Test
    void onSharedHostsUnderOpenMpi5() throws Exception {
        assertSurvives(Installs.launch("openmpi5", 4).under(ON_HOSTS, "2,2"), "3", 0, 3);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void theExampleTrainsOnToTheWeightsOfAnUndisturbedRun() throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(3)
                .flags("--enable-recovery")
                .jccl("run", "-XX:TieredStopAtLevel=1", "docs/examples/ResilientTraining.java", "0@20");
        assertThat(outcome.lines("training "))
                .as(outcome.output())
                .containsExactlyInAnyOrder("training on 3 ranks from step 0", "training on 2 ranks from step 20");
        assertThat(outcome.lines("weights "))
                .hasSize(2)
                .allSatisfy(line -> assertThat(Stream.of(line.substring(line.indexOf('[') + 1, line.indexOf(']'))
                                        .split(", ", -1))
                                .mapToDouble(Double::parseDouble)
                                .toArray())
                        .containsExactly(trainSerially(), within(1e-9)));
    }

    /** Sixty steps leave the weights far enough from the true ones that a lost or repeated step shows. */
    private static double[] trainSerially() {
        double[] weights = new double[16];
        for (int step = 0; step < 60; step++) {
            double[] before = weights.clone();
            for (int index = 0; index < 1200; index++) {
                double[] example =
                        new SplittableRandom(index).doubles(16, -2, 2).toArray();
                double error = IntStream.range(0, 16)
                        .mapToDouble(i -> (before[i] - i) * example[i])
                        .sum();
                Arrays.setAll(weights, i -> weights[i] - 0.05 / 1200 * error * example[i]);
            }
        }
        return weights;
    }
}
