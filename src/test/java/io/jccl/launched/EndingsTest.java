package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Mpirun;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a job ends when jccl has started MPI. */
@Tag("slow")
class EndingsTest {
    private static Mpirun pair() {
        return Mpirun.ranks(2).quickStart();
    }

    @ParameterizedTest
    @CsvSource({"return,mpijar", "exit,ffm", "virtual,auto"})
    void shutdownHooksCanCommunicate(String exit, String binding) throws Exception {
        Mpirun.Outcome outcome = pair().env("JCCL_BINDING", binding).run(Endings.class, "hooks", exit);
        assertThat(outcome.assertSucceeded().lines("sum 2")).hasSize(16);
    }

    @Test
    void aHookCanWaitForMainToFinishItsStep() throws Exception {
        Mpirun.Running job = pair().start(Endings.class, "signal");
        job.awaitOutput(text ->
                        text.lines().filter(line -> line.startsWith("pid ")).count() == 2)
                .lines()
                .filter(line -> line.startsWith("pid "))
                .forEach(line ->
                        ProcessHandle.of(Long.parseLong(line.substring(4))).ifPresent(ProcessHandle::destroy));
        Mpirun.Outcome outcome = job.finish();
        assertThat(outcome.lines("sum 2")).hasSize(2);
        assertThat(outcome.output()).doesNotContain("Exception");
    }

    @ParameterizedTest
    @ValueSource(strings = {"init in hook", "class loader"})
    void mpiEndsWhereverItWasStarted(String where) throws Exception {
        Mpirun.Outcome outcome = pair().run(Endings.class, where).assertSucceeded();
        assertThat(outcome.lines("sum 2")).hasSize(2);
        assertThat(outcome.output()).doesNotContain("Error", "Exception");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void aRankThatOutlivesAPeerExits(String notices) throws Exception {
        assertThat(pair().flags("--enable-recovery")
                        .run(Endings.class, "crash", notices)
                        .lines("returning"))
                .hasSize(1);
    }

    @Test
    void aCommunicatorThatWasNeverClosedAnswersForItsCloseCheck() throws Exception {
        Mpirun.Outcome outcome = pair().env("JCCL_STRICT", "on").run(Endings.class, "unawaited");
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.output()).contains("the job has failed", "allReduce(3 INT32, SUM)");
    }

    @Test
    void aWrapperThatOnlyPreloadsMpiIsNoRank() throws Exception {
        Mpirun.Outcome outcome = pair().env("OMPI_ALLOW_RUN_AS_ROOT", "1")
                .env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
                .exec(List.of(
                        "mpirun",
                        "--oversubscribe",
                        "-np",
                        "2",
                        "-x",
                        "LD_PRELOAD=libmpi.so.40",
                        "sh",
                        "-c",
                        "\"$@\"; exit $?",
                        "wrapper",
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Mpirun.testClassPath() + ":target/jccl.jar:target/lib/*",
                        Endings.class.getName(),
                        "sum"))
                .finish();
        assertThat(outcome.assertSucceeded().lines("sum 2")).hasSize(2);
    }
}
