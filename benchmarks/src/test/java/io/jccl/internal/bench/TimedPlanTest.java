package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.jccl.internal.bench.Runs.Output;
import io.jccl.internal.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimedPlanTest {
    private static final String PLANS = "src/test/resources/plans/";

    @ParameterizedTest
    @CsvSource({"halves,2,true", "packets,2,false", "relay,3,false", "shared-channel,2,false"})
    void timesAndChecksOnlyThePlansAliasingInEveryMode(String name, int ranks, boolean inPlace) {
        for (String flags : List.of("", "--mode async --buffers heap", "--mode prepared", "-m 2")) {
            Output output = Runs.briefly(ranks, "--plan " + PLANS + name + ".json --sizes 1,70001 " + flags);
            assertThat(output.column(inPlace ? 12 : 8)).containsExactly("0", "0");
            assertThat(output.column(inPlace ? 5 : 9)).containsOnly("N/A");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "alltoall,2,leave the test out",
        "overlap,2,leave the test out",
        "-o max,2,leave -o out",
        "allreduce,3,-np 2"
    })
    void contradictingThePlanIsWrongUsage(String flags, int ranks, String advice) {
        Options options = Runs.parse(flags + " --plan " + PLANS + "halves.json");
        assertThatThrownBy(() -> RowSeries.series(options.settings(), ranks))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(advice);
    }

    @ParameterizedTest
    @CsvSource({"test,2,fragment", "allgather,1,invalid:"})
    void aFragmentIsWrongUsageAndARefusalAFailure(String collective, int status, String text, @TempDir Path folder)
            throws IOException {
        StringWriter printed = new StringWriter();
        String plan = halvesWith("allreduce", collective, folder).toString();
        assertThat(Main.commandLine(Map.of()).setErr(new PrintWriter(printed)).execute("bench", "--plan", plan))
                .isEqualTo(status);
        assertThat(printed.toString()).contains(text).doesNotContain("Exception");
    }

    @Test
    void theNameStaysText(@TempDir Path folder) throws IOException {
        Path report = folder.resolve("report.json");
        Output output =
                Runs.briefly(2, "--sizes 1K -J " + report + " --plan " + halvesWith("halves", "a\\n1 \\\"b", folder));
        assertThat(output.text()).contains("# Plan: a?1 \"b\n");
        assertThat(new ObjectMapper()
                        .readTree(report.toFile())
                        .at("/settings/plan")
                        .asText())
                .isEqualTo("a\n1 \"b");
    }

    private static Path halvesWith(String word, String replacement, Path folder) throws IOException {
        return Files.writeString(
                folder.resolve("plan.json"),
                Files.readString(Path.of(PLANS, "halves.json")).replace(word, replacement));
    }
}
