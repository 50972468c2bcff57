package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.algorithm.Proof;
import io.jccl.support.Mpirun;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ProofTest {
    /** Only a fresh JVM, in this order, gives C2 the profile with which it can miscompile {@code Schedule.overwrites}. */
    @Test
    void theProofRunsByItselfAtAThousandRanks() throws Exception {
        String java = System.getProperty("java.home") + "/bin/java";
        String classPath = System.getProperty("java.class.path");
        List<String> command = List.of(java, "-cp", classPath, Proof.class.getName(), "1000", "BARRIER", "BROADCAST");

        assertThat(Mpirun.ranks(1).exec(command).finish().assertSucceeded().output())
                .contains("barrier: proved for 1000 ranks", "broadcast: proved for 1000 ranks");
    }
}
