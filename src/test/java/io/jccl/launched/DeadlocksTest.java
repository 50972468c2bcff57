package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Mpirun;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A test's own JVM has threads that could send, so a certain deadlock needs a launch. The jobs mostly sleep, and run side by side. */
@Tag("slow")
class DeadlocksTest {
    private static Mpirun.Running start(int ranks, String way) throws IOException {
        return Mpirun.ranks(ranks).flags("--bind-to", "none").quickStart().start(Deadlocks.class, way);
    }

    @Test
    void aDeadlockIsAnExceptionOnlyIfNoThreadOrRankCouldEndIt() throws Exception {
        Mpirun.Running collective = start(3, "collective");
        List<Mpirun.Running> masters = List.of(start(3, "master"), start(1, "threads"));
        List<Mpirun.Running> rescued = List.of(start(2, "daemon"), start(2, "virtual"), start(2, "future"));
        Mpirun.Running lateRank = start(3, "late-rank");

        assertThat(collective.finish().assertSucceeded().lines("threw"))
                .hasSize(3)
                .allMatch(line -> line.contains("deadlock: ranks 0, 1, 2") && line.contains("barrier()"))
                .anyMatch(line -> line.contains("StallException"));
        assertThat(masters.get(0).finish().assertSucceeded().lines("threw"))
                .hasSize(2)
                .allMatch(line -> line.contains("(rank 2 has closed or exited)"));
        assertThat(masters.get(1).finish().assertSucceeded().lines("threw"))
                .hasSize(19)
                .allMatch(line -> line.contains("(rank 19 has closed or exited)"));
        for (Mpirun.Running job : rescued) {
            Mpirun.Outcome outcome = job.finish().assertSucceeded();
            assertThat(outcome.lines("finished")).as(outcome.output()).hasSize(2);
            assertThat(outcome.output()).contains("ranks 0, 1 wait for each other in a circle");
        }
        Mpirun.Outcome outcome = lateRank.finish().assertSucceeded();
        assertThat(outcome.lines("finished")).hasSize(3);
        assertThat(outcome.output()).doesNotContain("circle");
    }
}
