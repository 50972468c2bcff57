package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.bench.reproduce.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryTest {
    @Test
    void judgesMediansInAPartlyFilledFolder(@TempDir Path folder) throws IOException {
        Path runs = Files.createDirectory(folder.resolve("runs"));
        report(runs.resolve("a.1.json"), 1);
        report(runs.resolve("a.2.json"), 9);
        report(runs.resolve("a.3.json"), 2);
        report(runs.resolve("a.4.part"), 9);
        report(runs.resolve("near.1.json"), 1.8);
        report(runs.resolve("low.1.json"), 2);
        Summary.main(new String[] {folder.toString(), "a 2 1", "near a -", "low 1 3", "absent 1 -"});
        assertThat(Files.readString(folder.resolve("summary.md")))
                .contains(
                        "| a | 2.00 | - | - | - | - | - | 2.00 | 2.00 | - | 2, least 1 | yes | 3 |",
                        "| 1.70 (85% of a) | yes | 1 |",
                        "| 1, least 3 | **no** | 1 |",
                        "No runs: absent.");
    }

    private static void report(Path file, double ratio) throws IOException {
        Files.writeString(file, """
                {"rows": [{"out_of_place": {"mpi": {"ratio": %s}}}],
                 "summary": {"out_of_place_ratios": {"geometric_mean": %s}}}
                """.formatted(ratio, ratio));
    }
}
