package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.AlgorithmSelector;
import io.jccl.internal.tuning.CallShape;
import io.jccl.internal.tuning.Choice;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningFile;
import io.jccl.support.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Choices for many hosts, tuning files and traces. */
class ClusterTest {
    private static final Layout PAIR = new Layout(Topology.oneHost(2), true, 1);
    private static final String TUNING = """
            {"format_version": 1, "layout": {"ranks_on_hosts": [2], "shm": true},
             "rules": [ // edited by hand
               {"collective": "All_Reduce", "algorithm": "Ring", "channels": 3, "chunk": "16K"},
               {"collective": "allreduce", "up_to_bytes": "1K", "algorithm": "tree"},
             ]}
            """;

    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("tuning.json"), text);
    }

    @ParameterizedTest
    @CsvSource({"4, 1, doubling", "4, 2, ring", "64, 2, doubling"})
    void aShortScanIsAChainOnlyWhereFewRanksShareCores(int ranks, double ranksPerCore, String expected) {
        Layout layout = new Layout(Topology.oneHost(ranks), true, ranksPerCore);
        Choice choice = new AlgorithmSelector(layout, Settings.defaults(), Tuning.NONE)
                .choose(CallShape.of(Collective.SCAN, 8));
        assertThat(choice.algorithm().name()).isEqualTo(expected);
    }

    @Test
    void aTunedChunkIsRunAsItWasMeasured() throws IOException {
        Tuning tuning = TuningFile.read(file(TUNING.replace("16K", "16M")));
        Choice choice = new AlgorithmSelector(PAIR, Settings.defaults(), tuning)
                .choose(CallShape.of(Collective.ALL_REDUCE, 256 << 20));
        assertThat(choice.chunkBytes()).isEqualTo(16 << 20);
    }

    @Test
    void aTuningFileSteersOnlyItsOwnLayout() throws IOException {
        Tuning tuning = TuningFile.read(file(TUNING));
        assertThat(TuningFile.read(file(TuningFile.format(tuning)))).isEqualTo(tuning);
        AlgorithmSelector tuned = new AlgorithmSelector(PAIR, Settings.defaults(), tuning);
        Choice large = tuned.choose(CallShape.of(Collective.ALL_REDUCE, 1028));
        assertThat(List.of(large.algorithm().name(), large.channels(), large.chunkBytes()))
                .isEqualTo(List.of("ring", 3, 16384L));
        assertThat(tuned.choose(CallShape.of(Collective.ALL_REDUCE, 1024))
                        .algorithm()
                        .name())
                .isEqualTo("tree");
        AlgorithmSelector elsewhere =
                new AlgorithmSelector(new Layout(Topology.oneHost(4), true, 1), Settings.defaults(), tuning);
        assertThat(elsewhere
                        .choose(CallShape.of(Collective.ALL_REDUCE, 8))
                        .algorithm()
                        .name())
                .isEqualTo("doubling");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "_version\": 1|_version\": 3|reads versions 1 to 2",
                "Ring|bruck|line 3",
                "up_to_bytes|upto_bytes|\"up_to_bytes\"",
                "]}|]|cut off",
                "\"16K\"|\"big\"|64K"
            })
    void aDamagedTuningFileSaysSo(String from, String to, String hint) throws IOException {
        Config config =
                Config.defaults().with("tuning", file(TUNING.replace(from, to)).toString());
        assertThatThrownBy(() -> Jccl.runInThreads(2, config, Communicator::barrier))
                .isInstanceOf(JcclException.class)
                .hasMessageContainingAll("damaged", hint);
    }

    @Test
    void aTraceShowsEveryRankAndTheStraggler() throws IOException {
        Path trace = file("what an earlier job left");
        Config config = Jobs.DEADLINE
                .with("trace", trace.toString())
                .with("channels", "2")
                .with("algorithm", "ring")
                .with("host", "a \"host\"");
        Jccl.runInThreads(2, config, world -> {
            Thread.sleep(300L * world.rank());
            world.allReduce(Span.of(new float[1 << 20]), ReduceOp.SUM);
            world.sendRecv(Span.of(new int[1]), 1 - world.rank(), Span.of(new int[1]), 1 - world.rank(), 0);
        });
        List<JsonNode> events = new ObjectMapper()
                .readTree(trace.toFile())
                .get("traceEvents")
                .valueStream()
                .toList();
        assertThat(events.stream().map(event -> event.at("/args/name").asText()))
                .contains(
                        "rank 0 on a \"host\"",
                        "rank 1 on a \"host\"",
                        "channel 1 of communicator 1",
                        "messages of communicator 1");
        assertThat(events)
                .filteredOn(event -> event.get("name").asText().equals("allReduce"))
                .hasSize(2)
                .allMatch(call -> call.at("/args/algorithm").asText().equals("ring")
                        && call.at("/args/bytes").asLong() == 4 << 20);
        assertThat(events)
                .anyMatch(event -> event.get("name").asText().equals("wait for rank 1")
                        && event.get("pid").asInt() == 0
                        && event.get("dur").asDouble() > 10_000);
    }

    @Test
    @Tag("slow")
    void aLongTraceShowsAStragglerThatBeginsLate() throws IOException {
        Path trace = folder.resolve("trace.json");
        Jccl.runInThreads(2, Jobs.DEADLINE.with("trace", trace.toString()), world -> {
            for (int i = 0; i < 60_000; i++) {
                if (world.rank() == 1 && i >= 45_000 && i % 1000 == 0) {
                    Thread.sleep(20);
                }
                world.barrier();
            }
        });
        List<JsonNode> ofRank0 = new ObjectMapper()
                .readTree(trace.toFile())
                .get("traceEvents")
                .valueStream()
                .filter(event -> event.get("pid").asInt() == 0)
                .toList();
        assertThat(ofRank0.stream()
                        .mapToLong(event -> event.at("/args/number").asLong())
                        .max()
                        .orElseThrow())
                .isGreaterThanOrEqualTo(60_000);
        assertThat(ofRank0.stream()
                        .filter(event -> event.get("name").asText().equals("wait for rank 1")
                                && event.get("dur").asDouble() > 10_000)
                        .count())
                .isGreaterThan(5);
    }

    @Test
    void aTraceIsBoundedAndItsPathIsCheckedAtInit() throws IOException {
        Path trace = folder.resolve("trace.json");
        Jccl.runInThreads(
                1,
                Config.defaults().with("trace", trace.toString()),
                world -> IntStream.range(0, 60_000).forEach(_ -> world.barrier()));
        assertThat(Files.readAllLines(trace))
                .anyMatch(line -> line.contains("20000 earlier events dropped"))
                .filteredOn(line -> line.contains("\"ts\""))
                .hasSize(100_000)
                .anyMatch(line -> line.contains("\"number\":60000"));
        assertThatThrownBy(() -> Jccl.init(Config.defaults().with("trace", folder + "/no/trace.json")))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
