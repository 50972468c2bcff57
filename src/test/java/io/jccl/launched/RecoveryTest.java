package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The survivors of {@code kill -9} learn who is gone, go on without them, and exit. */
@Tag("slow")
class RecoveryTest {
    private static void assertSurvives(Mpirun job, String seed, int first, int second) throws Exception {
        Mpirun.Outcome outcome = job.quickStart()
                .flags("--enable-recovery")
                .env("JCCL_TIMEOUT", "3s")
                .run(Losses.class, seed, Integer.toString(first), Integer.toString(second));
        assertThat(outcome.lines("lost "))
                .as(outcome.output())
                .containsExactlyInAnyOrderElementsOf(Stream.of(first, first, first, second, second)
                        .map(rank -> "lost [" + rank + "]")
                        .toList());
        assertThat(outcome.lines("finished "))
                .as(outcome.output())
                .containsExactly("finished as one of 2", "finished as one of 2");
        assertThat(outcome.output()).doesNotContain("Exception", "the job has failed");
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 2, on", "2, 3, 1, off"})
    void onOneHost(String seed, int first, int second, String shm) throws Exception {
        assertSurvives(Mpirun.ranks(4).env("JCCL_SHM", shm), seed, first, second);
    }

    @ParameterizedTest
    @CsvSource({"3, 0, 3, '2,2'", "4, 2, 1, '1,1,1,1'"})
    void betweenHosts(String seed, int first, int second, String layout) throws Exception {
        Installs.assumeNamespaces();
        assertSurvives(
                Mpirun.ranks(4)
                        .under(Mpirun.ROOT.resolve("mpirun-scripts/on-hosts").toString(), layout),
                seed,
                first,
                second);
    }
}
