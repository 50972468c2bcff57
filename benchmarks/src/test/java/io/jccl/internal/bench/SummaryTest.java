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
    void takesMediansInAPartlyFilledFolder(@TempDir Path folder) throws IOException {
        Path runs = Files.createDirectory(folder.resolve("runs"));
        report(runs.resolve("a.1.json"), 1);
        report(runs.resolve("a.2.json"), 9);
        report(runs.resolve("a.3.json"), 2);
        report(runs.resolve("a.4.part"), 9);
        Files.writeString(runs.resolve("patterns-a.1.json"), """
                {"rows": [{"pattern": "halo", "time_us": 2, "mpi_time_us": 3, "ratio": 1.5, "hand_ratio": 0.8}]}
                """);
        Files.writeString(runs.resolve("cold-solver-jccl.1.txt"), "0.5\n0.75\n1.0\n2.0\n");
        Summary.main(new String[] {folder.toString(), "a", "absent", "patterns-a"});
        assertThat(Files.readString(folder.resolve("summary.md")))
                .contains(
                        "| a | 2.00 | - | - | - | - | - | 2.00 | 2.00 | - | 3 |",
                        "No runs: absent.",
                        "| patterns-a | halo | 2.00 | 3.00 | 1.50 | 0.80 | 1 |",
                        "| cold-solver-jccl | 0.50 | 0.75 | 1.00 | 2.00 | 1 |");
    }

    private static void report(Path file, double ratio) throws IOException {
        Files.writeString(file, """
                {"rows": [{"out_of_place": {"mpi": {"ratio": %s}}}],
                 "summary": {"out_of_place_ratios": {"geometric_mean": %s}}}
                """.formatted(ratio, ratio));
    }
}
