package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What jccl's package {@code mpi} allows because Open MPI does, and what it refuses although Open MPI does not. */
@Tag("slow")
class HabitsTest {
    private static Mpirun.Outcome run(Mpirun launch, String command, Class<?> program) throws Exception {
        return launch.jccl(
                command, "-XX:TieredStopAtLevel=1", "-Xmx256m", "-cp", Mpirun.testClassPath(), program.getName());
    }

    @Test
    void aProgramThatIsRightOnMpiJarRunsAndUnreceivedMessagesAreAWarning() throws Exception {
        Mpirun.Outcome outcome = run(Mpirun.ranks(3), "run-mpi", Habits.class).assertSucceeded();
        assertThat(outcome.lines("passed")).hasSize(3);
        assertThat(outcome.lines("jccl:")).isNotEmpty().allMatch(line -> line.contains("never received"));
    }

    @Test
    void mistakesAreRefusedInMpisTerms() throws Exception {
        assertThat(run(Mpirun.ranks(2), "run-mpi", Refusals.class)
                        .assertSucceeded()
                        .lines("passed"))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "mpich4", "mpich5"})
    void eachProgramOfALaunchKnowsItsNumberAndAbortSetsTheStatus(String mpi) throws Exception {
        Mpirun launch = mpi.equals("default") ? Mpirun.ranks(1) : Installs.launch(mpi, 1);
        String classPath = "target/jccl-mpi.jar:target/jccl.jar:target/lib/*:" + Mpirun.testClassPath();
        String java = ProcessHandle.current().info().command().orElseThrow();
        launch.flags(
                java,
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath,
                Applications.class.getName(),
                ":",
                "-np",
                "1");

        Mpirun.Outcome outcome = run(launch, "run-mpi", Applications.class);
        assertThat(outcome.lines("numbers")).as(outcome.output()).containsExactly("numbers [0, 1]");
        assertThat(outcome.status()).isEqualTo(7);
    }
}
