package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainTest {
    @AfterEach
    void clearSettings() {
        Stream.of("jccl.algorithm", "jccl.plans", "jccl.tuning").forEach(System::clearProperty);
    }

    @Test
    void labelsItsPredictionsAndNamesTheChoice() {
        assertThat(explain(0, "all_to_all --ranks 4096 --hosts 128 --bytes 32K"))
                .contains("predictions", "bruck", "pairwise", "bytes between hosts", "chosen by the cost model")
                .containsPattern("choice: (hierarchical|bruck)");
    }

    @ParameterizedTest
    @CsvSource({"gatherv", "scatterv", "allGatherV", "alltoallv", "reduce_scatterv"})
    void takesTheVCollectivesAndAType(String name) {
        assertThat(explain(0, name + " --ranks 4 --bytes 1K -d bf16"))
                .contains("v of 1024 bytes: bfloat16", "choice: ");
    }

    @ParameterizedTest
    @CsvSource({
        "allreducev, no collective 'allreducev'",
        "allreduce --ranks 2 --hosts 3, --hosts from 1",
        "allreduce --type quad, bfloat16"
    })
    void aMistakeGetsItsCure(String arguments, String cure) {
        assertThat(explain(2, arguments)).contains(cure);
    }

    @Test
    void saysWhenASettingChose() {
        System.setProperty("jccl.algorithm", "tree");
        assertThat(explain(0, "allreduce")).contains("choice: tree", "chosen by the algorithm setting");
    }

    @Test
    void saysWhenATuningFileChose(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("tuning.json"), """
                {"format_version": 1, "layout": {"ranks_on_hosts": [2], "shm": true},
                 "rules": [{"collective": "allreduce", "algorithm": "tree"}]}
                """);
        System.setProperty("jccl.tuning", file.toString());
        assertThat(explain(0, "allreduce")).contains("choice: tree", "chosen by the tuning file " + file);
        assertThat(explain(0, "allreduce --ranks 4")).contains("chosen by the cost model");
    }

    @Test
    void saysWhenAPlanChose() {
        System.setProperty("jccl.plans", "src/test/resources/msccl/pair.xml");
        assertThat(explain(0, "allreduce --bytes 4K")).contains("pair", "chosen by the plans setting");
        assertThat(explain(0, "allreduce --bytes 8K")).contains("chosen by the cost model");
        assertThat(explain(0, "barrier --ranks 2")).contains("chosen by the table of short calls");
    }

    private static String explain(int expectedStatus, String arguments) {
        StringWriter printed = new StringWriter();
        int status = Main.commandLine(Map.of())
                .setOut(new PrintWriter(printed))
                .setErr(new PrintWriter(printed))
                .execute(("explain " + arguments).split(" ", -1));
        assertThat(status).as("%s", printed).isEqualTo(expectedStatus);
        return printed.toString();
    }
}
