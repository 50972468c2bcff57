package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Mpirun;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class WrapTest {
    @ParameterizedTest
    @ValueSource(strings = {"THREAD_SINGLE", "THREAD_SERIALIZED", "THREAD_MULTIPLE"})
    void joinsAnMpiThatTheProgramStarted(String level) throws Exception {
        Mpirun.Outcome outcome =
                Mpirun.ranks(3).quickStart().run(Wrapping.class, level).assertSucceeded();
        assertThat(outcome.lines("wrapped 7")).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"THREAD_SINGLE,SHARED_MEMORY,on", "THREAD_SERIALIZED,TCP,off", "THREAD_MULTIPLE,TCP,on"})
    void theLastCloseWaitsForNoReceiver(String level, Mpirun.Fabric fabric, String shm) throws Exception {
        Mpirun.Outcome outcome =
                Mpirun.ranks(2).over(fabric).env("JCCL_SHM", shm).quickStart().run(Finalizing.class, level, "buffered");
        assertThat(outcome.assertSucceeded().lines("got 7")).hasSize(2);
        assertThat(outcome.output()).doesNotContain("jccl: ");
    }

    @Test
    void finalizeFindsWhatAnOpenCommunicatorHasLeftUndone() throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(2)
                .env("JCCL_STRICT", "on")
                .quickStart()
                .run(Finalizing.class, "THREAD_MULTIPLE", "unawaited");
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.output()).contains("the job has failed", "allReduce(3 INT32, SUM)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "run-mpi"})
    void aShutdownHookCanCommunicateAndFinalize(String command) throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(2)
                .jccl(command, "-cp", Mpirun.testClassPath(), Finalizing.class.getName(), "THREAD_MULTIPLE", "hook");
        assertThat(outcome.assertSucceeded().lines("sum 4")).hasSize(2);
    }
}
