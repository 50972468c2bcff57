package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.RankBody;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import io.jccl.support.Warnings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
    private static final Config PROFILED = Jobs.DEADLINE.with("profile", "on");
    private static final int COUNT = 2;
    private static final int BYTES = 3;
    private static final int LATE_RANK = 8;

    private static List<String> profile(int ranks, Config config, RankBody body) {
        try (Warnings printed = new Warnings()) {
            Jccl.runInThreads(ranks, config, body);
            return printed.text().lines().toList();
        }
    }

    private static List<String> row(List<String> table, String label, String call) {
        return table.stream()
                .map(line -> List.of(line.split(" {2,}", -1)))
                .filter(cells -> cells.getFirst().equals(label) && cells.get(1).equals(call))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + label + " " + call + " in\n" + String.join("\n", table)));
    }

    @Test
    void countsEveryCallAndByteOverAllCommunicators() {
        List<String> table = profile(3, PROFILED, world -> {
            Span data = Span.of(new int[4]);
            int next = (world.rank() + 1) % 3;
            int previous = (world.rank() + 2) % 3;
            for (int i = 0; i < 3000; i++) {
                world.named("dot").allReduce(data, ReduceOp.SUM);
            }
            try (Communicator copy = world.duplicate()) {
                copy.named("dot").async().allReduce(data, ReduceOp.SUM).await();
            }
            Request roomy = world.async().recv(Span.of(new int[100]), previous, 0);
            world.send(data, next, 0);
            roomy.await();
            world.sendRecv(data, next, data, previous, 0);
            world.group(together -> {
                together.barrier();
                together.broadcast(data, 0);
            });
            world.allGatherBytes(new byte[1]);
        });
        assertThat(table.getFirst())
                .matches("jccl profile of 3 ranks: [0-9.]+% of the run's [0-9.]+ s was spent in jccl");
        assertThat(table).hasSize(2 + 7);
        assertThat(row(table, "dot", "allReduce").subList(COUNT, BYTES + 1))
                .containsExactly("3001", "" + 3001 * 16 * 3);
        assertThat(row(table, "-", "recv").subList(COUNT, BYTES + 1)).containsExactly("1", "48");
        assertThat(row(table, "-", "send").subList(COUNT, BYTES + 1)).containsExactly("1", "48");
        assertThat(row(table, "-", "sendRecv").subList(COUNT, BYTES + 1)).containsExactly("1", "96");
        for (String call : List.of("group", "duplicate", "allGatherBytes")) {
            assertThat(row(table, "-", call).get(COUNT)).isEqualTo("1");
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"ring", "tree", "doubling", "direct"})
    void namesTheLateRankThoughMostWaitForAnother(String algorithm) {
        List<String> table = profile(8, PROFILED.with("algorithm", algorithm), world -> {
            Span data = Span.of(new int[64]);
            world.allReduce(data, ReduceOp.SUM);
            Thread.sleep(world.rank() == 5 ? 400 : 0);
            world.named("late").allReduce(data, ReduceOp.SUM);
            if (world.rank() == 3) {
                Thread.sleep(100);
                world.named("any").send(data, 0, 0);
            } else if (world.rank() == 0) {
                world.named("any").recv(data, Communicator.ANY_SOURCE, 0);
            }
        });
        assertThat(row(table, "late", "allReduce").get(LATE_RANK)).isEqualTo("5");
        assertThat(row(table, "any", "recv").get(LATE_RANK)).isEqualTo("3");
    }

    @Test
    void labelsWithoutEndShareARow() {
        List<String> table = profile(2, PROFILED, world -> {
            for (int step = 0; step < 1000; step++) {
                world.named(step + "\n€".repeat(100)).barrier();
            }
        });
        assertThat(table).hasSize(2 + 256 + 1);
        assertThat(row(table, "(other labels)", "barrier").get(COUNT)).isEqualTo("744");
    }

    @Test
    void printsNothingWhenOff() {
        assertThat(profile(2, Jobs.DEADLINE, Communicator::barrier)).isEmpty();
    }

    @Tag("slow")
    @Test
    void aLongWaitIsAnEventOfTheFlightRecorder(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("job.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("io.jccl.Wait").withThreshold(Duration.ofMillis(100));
            recording.start();
            Jobs.run(2, world -> {
                Thread.sleep(world.rank() == 1 ? 1000 : 0);
                world.named("step").barrier();
            });
            recording.dump(file);
        }
        assertThat(RecordingFile.readAllEvents(file))
                .filteredOn(event -> event.getString("label").equals("step"))
                .singleElement()
                .returns("barrier", event -> event.getString("call"))
                .returns(0, event -> event.getInt("rank"))
                .returns(1, event -> event.getInt("peer"))
                .extracting(RecordedEvent::getStackTrace)
                .isNotNull();
    }
}
