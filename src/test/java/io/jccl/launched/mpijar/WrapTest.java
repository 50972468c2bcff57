package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Mpirun;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrapTest {
    @ParameterizedTest
    @ValueSource(strings = {"THREAD_SINGLE", "THREAD_SERIALIZED", "THREAD_MULTIPLE"})
    void joinsAnMpiThatTheProgramStarted(String level) throws Exception {
        Mpirun.Outcome outcome =
                Mpirun.ranks(3).quickStart().run(Wrapping.class, level).assertSucceeded();
        assertThat(outcome.lines("wrapped 7")).hasSize(3);
    }
}
