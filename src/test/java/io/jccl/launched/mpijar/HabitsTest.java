package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Mpirun;
import org.junit.jupiter.api.Test;

/** What jccl's package {@code mpi} allows because Open MPI does, and what it refuses although Open MPI does not. */
class HabitsTest {
    private static Mpirun.Outcome run(int ranks, Class<?> program) throws Exception {
        return Mpirun.ranks(ranks)
                .jccl(
                        "run-mpi",
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx256m",
                        "-cp",
                        Mpirun.testClassPath(),
                        program.getName())
                .assertSucceeded();
    }

    @Test
    void aProgramThatIsRightOnMpiJarRunsAndUnreceivedMessagesAreAWarning() throws Exception {
        Mpirun.Outcome outcome = run(3, Habits.class);
        assertThat(outcome.lines("passed")).hasSize(3);
        assertThat(outcome.lines("jccl:")).isNotEmpty().allMatch(line -> line.contains("never received"));
    }

    @Test
    void mistakesAreRefusedInMpisTerms() throws Exception {
        assertThat(run(2, Refusals.class).lines("passed")).hasSize(2);
    }
}
