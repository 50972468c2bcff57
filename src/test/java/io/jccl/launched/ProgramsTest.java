package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.support.Mpirun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramsTest {
    @ParameterizedTest
    @CsvSource({"2,SHARED_MEMORY,on", "3,TCP,off", "2,UCX,off"})
    void messagesAndCommunicatorsWork(int ranks, Mpirun.Fabric fabric, String shm) throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(ranks)
                .over(fabric)
                .env("JCCL_SHM", shm)
                .quickStart()
                .run(Talk.class);
        assertThat(outcome.assertSucceeded().lines("talked")).hasSize(ranks);
    }

    @Test
    void countsPassTwoToThe31() throws Exception {
        assertThat(Mpirun.ranks(2).run(Huge.class).assertSucceeded().lines("last 40"))
                .hasSize(2);
    }

    @Test
    void aProgramWithNoLauncherIsOneRank() throws Exception {
        try (Communicator world = Jccl.init()) {
            assertThat(world.allGather(7)).containsExactly(7);
        }
    }
}
