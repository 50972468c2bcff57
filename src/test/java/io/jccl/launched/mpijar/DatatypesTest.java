package io.jccl.launched.mpijar;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Mpirun;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The datatypes and buffers of jccl's own package {@code mpi}. */
@Tag("slow")
class DatatypesTest {
    @ParameterizedTest
    @ValueSource(classes = {RandomDatatypes.class, LargeDatatypes.class, OddBuffers.class})
    void theProgramPassesInASmallHeap(Class<?> program) throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(2)
                .jccl(
                        "run-mpi",
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx128m",
                        "-cp",
                        Mpirun.testClassPath(),
                        program.getName())
                .assertSucceeded();
        assertThat(outcome.lines("passed")).as(outcome.output()).hasSize(2);
    }
}
