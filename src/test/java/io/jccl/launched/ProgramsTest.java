package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.support.Mpirun;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ProgramsTest {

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
