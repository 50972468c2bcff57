package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path folder;

    @Test
    void holdsTheTableUnderStableNames() throws IOException {
        JsonNode report = report(folder.resolve("report.json"), "allreduce --sizes 8,1K --compare");
        assertThat(report.get("format_version").asInt()).isEqualTo(1);
        assertThat(report.get("test").asText()).isEqualTo("allreduce");
        assertThat(report.at("/environment/ranks").asInt()).isEqualTo(4);
        assertThat(report.at("/settings/buffers").asText()).isEqualTo("offheap");
        assertThat(report.at("/summary/in_place_ratios").fieldNames())
                .toIterable()
                .containsExactly("geometric_mean", "least", "rows");
        assertThat(report.at("/rows/1").fieldNames())
                .toIterable()
                .containsExactly("size_bytes", "count", "type", "redop", "root", "out_of_place", "in_place");

        JsonNode figures = report.at("/rows/1/out_of_place");
        assertThat(figures.get("mpi").fieldNames()).toIterable().containsExactly("time_us", "ratio", "wrong");
        assertThat(figures.get("iterations").asInt()).isEqualTo(2);
        assertThat(figures.get("busbw_gb_per_s").asDouble())
                .isCloseTo(1.5 * 1024 / figures.get("time_us").asDouble() / 1e3, withinPercentage(1e-6));
    }

    @Test
    void replacesTheFileBehindALinkAndLeavesNoDraft() throws IOException {
        Path file = Files.writeString(folder.resolve("report.json"), "old");
        Path link = Files.createSymbolicLink(folder.resolve("link.json"), file);
        assertThat(report(link, "overlap --sizes 1K")
                        .at("/rows/0/jccl/sleep/hidden")
                        .isNumber())
                .isTrue();
        assertThat(link).isSymbolicLink();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("report.json", "link.json");
    }

    private static JsonNode report(Path path, String arguments) throws IOException {
        Runs.briefly(4, arguments + " -J " + path, world -> new StandInMpi(world, false));
        return new ObjectMapper().readTree(path.toFile());
    }
}
