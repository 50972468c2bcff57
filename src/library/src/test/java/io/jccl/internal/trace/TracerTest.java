package io.jccl.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TracerTest {
    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void aFileThatIsWrittenOftenKeepsEachRanksLastEvents() throws IOException {
        List<Tracer.Rows> ranks = List.of(rows(0, 1), rows(1, 1));
        int events = 250_000;
        long fullBytes = 0;
        for (int i = 0; i < events; i++) {
            int number = i;
            for (Tracer.Rows rank : ranks) {
                rank.span(Tracer.CALLS_ROW, System.nanoTime(), "call", () -> Map.of("number", number));
                if (i % 7001 == 0) {
                    rank.pending(1, "a wait");
                }
            }
            fullBytes = i == 120_000 ? Files.size(file()) : fullBytes;
        }
        ranks.forEach(rank -> rank.close(0, ""));
        assertThat(Files.size(file())).isLessThan(fullBytes * 11 / 10);
        List<JsonNode> all = read();
        for (int rank = 0; rank < 2; rank++) {
            int pid = rank;
            List<JsonNode> own = all.stream()
                    .filter(event -> event.get("pid").asInt() == pid)
                    .toList();
            long kept = own.stream().filter(event -> event.has("ts")).count();
            assertThat(kept).isBetween(Tracer.MAX_EVENTS - 300L, (long) Tracer.MAX_EVENTS);
            int[] numbers = own.stream()
                    .filter(event -> event.get("name").asText().equals("call"))
                    .mapToInt(event -> event.at("/args/number").asInt())
                    .sorted()
                    .toArray();
            assertThat(numbers)
                    .isEqualTo(IntStream.range(events - numbers.length, events).toArray());
            assertThat(own.stream()
                            .map(event -> event.at("/args/name").asText())
                            .distinct())
                    .contains(
                            "rank " + rank + " on host (" + (events + events / 7001 + 1 - kept)
                                    + " earlier events dropped)",
                            "collectives of communicator 1");
        }
    }

    @Test
    void aFileThatWasReplacedMeanwhileStaysValid() throws IOException {
        Tracer.Rows first = rows(0, 1);
        Tracer.Rows second = rows(1, 1);
        String longerThanABlock = "x".repeat(40_000);
        first.pending(1, "lost");
        second.pending(1, "lost");
        rows(0, 2).close(1, "another job");
        second.close(1, longerThanABlock);
        first.close(1, "kept");
        assertThat(read().stream()
                        .filter(event -> event.has("ts"))
                        .map(event -> event.get("name").asText()))
                .containsExactly("pending: " + longerThanABlock, "pending: kept");
    }

    private Tracer.Rows rows(int rank, long job) {
        return new Tracer(new TraceFile(file(), job), rank, "host").open(1, peer -> peer);
    }

    private Path file() {
        return folder.resolve("trace.json");
    }

    private List<JsonNode> read() throws IOException {
        return new ObjectMapper()
                .readTree(file().toFile())
                .get("traceEvents")
                .valueStream()
                .toList();
    }
}
