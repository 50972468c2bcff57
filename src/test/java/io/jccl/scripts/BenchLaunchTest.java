package io.jccl.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jccl.scripts.Script.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jccl bench --compare} under the real mpirun, against the real mpi.jar. */
@Tag("slow")
class BenchLaunchTest {
    @TempDir
    Path folder;

    @BeforeAll
    static void needsMpiJar() {
        assumeTrue(Files.exists(Script.CHECKOUT.resolve("native-config/local/mpi.jar")), "set-up found no mpi.jar");
    }

    @ParameterizedTest
    @ValueSource(strings = {"allreduce -d all -o all --buffers heap", "reducescatterv --mode async -m 2"})
    void bothSidesPassTheirChecks(String arguments) throws Exception {
        Result result = bench(List.of(), arguments + " --sizes 8,70K");
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out())
                .containsOnlyOnce("# Out of bounds values : 0 OK")
                .contains("geometric mean");
    }

    @Test
    void everyPatternRunsBesideMpi() throws Exception {
        Result result = bench(List.of(), "patterns");
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out())
                .contains("many-async", "late", "# Wrong results : 0 OK")
                // Only the last two columns, for packing by hand, may be empty.
                .doesNotContainPattern("N/A +[^ \n]+ +[^ \n]");
    }

    @Test
    void aMistakeFoundAfterStartUpIsExplainedOnce() throws Exception {
        Result result = bench(List.of(), "reduce -r 2");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).containsOnlyOnce("-r cannot be 2").doesNotContain("Exception");
    }

    @Test
    void oneRanksFailureEndsTheJob() throws Exception {
        Path starve = Script.stub(folder.resolve("starve"), """
                [ "$OMPI_COMM_WORLD_RANK" = 1 ] && export JDK_JAVA_OPTIONS=-Xmx128m
                exec "$@"
                """);
        Result result = bench(List.of(starve.toString()), "allreduce --sizes 128M --buffers heap");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("rank 1: out of memory");
    }

    private Result bench(List<String> wrapper, String arguments) throws Exception {
        List<String> words = new ArrayList<>(List.of("bench", "-np", "2"));
        words.addAll(wrapper);
        words.addAll(List.of(("-- " + arguments + " --compare -n 1 -w 0 --batches 2").split(" ")));
        return new Script(Script.CHECKOUT.resolve("mpirun-scripts/jccl"), folder).run(words);
    }
}
