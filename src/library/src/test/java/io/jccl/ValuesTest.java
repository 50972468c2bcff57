package io.jccl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.jccl.api.AbortedException;
import io.jccl.api.Blocks;
import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.Values;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.settings.Settings;
import io.jccl.support.ChaosTransport;
import io.jccl.support.Jobs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ValuesTest {
    @SuppressWarnings("ArrayRecordComponent") // Users have such records.
    record Particle(String name, double[] place, List<Integer> visited) {}

    record Box(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object content) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void everyCallMovesValuesOfAnySize(int ranks) {
        List<String> names = IntStream.range(0, ranks)
                .mapToObj(rank -> "é".repeat(rank * 20_000) + rank)
                .toList();
        Jccl.runInThreads(ranks, Jobs.DEADLINE.with("strict", "on"), world -> {
            Values<String> texts = world.values(Codec.STRING);
            int rank = world.rank();
            int root = ranks - 1;
            assertThat(texts.broadcast(rank == root ? "" : null, root)).isEmpty();
            assertThat(texts.scatter(rank == root ? names : null, root)).isEqualTo(names.get(rank));
            assertThat(texts.allGather(names.get(rank))).isEqualTo(names);
            assertThat(texts.gather(names.get(rank), root)).isEqualTo(rank == root ? names : null);
            assertThat(texts.allToAll(names)).containsOnly(names.get(rank)).hasSize(ranks);
            assertThat(texts.allReduce(names.get(rank), String::concat)).isEqualTo(String.join("", names));
            texts.send("to " + rank, (rank + 1) % ranks, 3);
            assertThat(texts.recv(Communicator.ANY_SOURCE, 3)).isEqualTo("to " + (rank + root) % ranks);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void anExchangeBringsExactlyWhatWasSentAndMeetsNoWildcard(String shm) {
        ThreadJob.run(ChaosTransport.connect(6, 1, 3), _ -> Settings.resolve(Jobs.DEADLINE.with("shm", shm)), world -> {
            Request bystander = world.async().recv(Span.of(new int[1]), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            SplittableRandom common = new SplittableRandom(8);
            for (int round = 0; round < 60; round++) {
                Map<Integer, String> sent = new HashMap<>();
                Map<Integer, String> expected = new TreeMap<>();
                for (int pair = 0; pair < 36; pair++) {
                    String value =
                            common.nextInt(4) == 0 ? (round + " " + pair).repeat(common.nextInt(3) * 9000) : null;
                    if (value != null && pair / 6 == world.rank()) {
                        sent.put(pair % 6, value);
                    }
                    if (value != null && pair % 6 == world.rank()) {
                        expected.put(pair / 6, value);
                    }
                }
                assertThat(List.copyOf(world.values(Codec.STRING).exchange(sent).entrySet()))
                        .isEqualTo(List.copyOf(expected.entrySet()));
            }
            assertThat(bystander.cancel()).isTrue();
        });
    }

    @Test
    void codecsRoundTripAndRefuseWhatIsNotTheirs() {
        Codec<Particle> json = Codec.json(Particle.class);
        Particle particle = new Particle("a\"b", new double[] {Double.NEGATIVE_INFINITY, -0.1}, List.of(3));
        assertThat(json.decode(json.encode(particle)))
                .usingRecursiveComparison()
                .isEqualTo(particle);
        assertThat(Codec.FLOATS.decode(Codec.FLOATS.encode(new float[] {-0.5f, 2})))
                .containsExactly(-0.5f, 2);
        assertThat(Codec.LONGS.decode(Codec.LONGS.encode(new long[] {-1, 2}))).containsExactly(-1, 2);
        assertThat(Codec.json(Box.class)
                        .decode("{\"content\":{\"@class\":\"java.util.Random\"}}".getBytes(UTF_8))
                        .content())
                .isInstanceOf(Map.class);
        for (Codec<?> codec : List.of(json, Codec.STRING, Codec.INTS, Codec.DOUBLES)) {
            assertThatThrownBy(() -> codec.decode(new byte[] {-1, 0, 1}))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageStartingWith("bytes ");
        }
    }

    @Test
    void aCodecThatThrowsLeavesNobodyWaiting() {
        Jccl.runInThreads(
                3,
                world -> assertThatThrownBy(
                                () -> world.values(Codec.STRING).allGather(world.rank() == 1 ? "\uD800" : ""))
                        .isInstanceOf(world.rank() == 1 ? JcclException.class : AbortedException.class)
                        .hasMessageContaining("surrogate"));
    }

    @Test
    void ranksThatDisagreeOnALabelSeeBoth() {
        Jobs.run(2, world -> {
            Communicator loss = world.named("loss");
            assertThat(loss.allReduce(1, ReduceOp.SUM) + world.allReduce(1, ReduceOp.SUM))
                    .isEqualTo(4);
            assertThat(loss).hasToString("Communicator[rank " + world.rank() + " of 2 named \"loss\"]");
            assertThatThrownBy(() -> (world.rank() == 0 ? loss : world.named("accuracy")).allReduce(1, ReduceOp.SUM))
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContainingAll(
                            "rank 0 called allReduce(1 INT64, SUM) named \"loss\"", "named \"accuracy\"");
        });
    }

    @Test
    void aSubsetNeedsOnlyItsOwnRanks() {
        List<String> results = Jccl.callInThreads(7, Jobs.DEADLINE, world -> {
            if (world.rank() == 1 || world.rank() == 2) {
                return null;
            }
            try (Communicator some = world.subset(5, 0, 6, 3, 4)) {
                return some.rank() + " " + some.exclusiveSum(world.rank()) + " " + some.broadcast(world.rank(), 2) + " "
                        + some.broadcast(world.rank() / 2.0, 0);
            }
        });
        assertThat(results)
                .containsExactly("1 5 6 2.5", null, null, "3 11 6 2.5", "4 14 6 2.5", "0 0 6 2.5", "2 5 6 2.5");
        assertThatThrownBy(() -> Jobs.run(2, world -> world.subset(world.rank(), 1 - world.rank())))
                .isInstanceOf(MismatchException.class)
                .hasMessageContainingAll("[0, 1]", "[1, 0]");
    }

    @Test
    void sendRecvTakesTwoTagsAndBlocksKnowTheirOwners() {
        Jobs.run(2, world -> {
            int[] data = {world.rank()};
            int peer = 1 - world.rank();
            assertThat(world.sendRecv(Span.of(data), peer, 10 + world.rank(), Span.of(data), peer, 10 + peer)
                            .tag())
                    .isEqualTo(10 + data[0]);
        });
        assertThat(LongStream.range(-1, 6).mapToInt(Blocks.packed(2, 0, 3, 0)::owner))
                .containsExactly(-1, 0, 0, 2, 2, 2, -1);
        assertThat(LongStream.range(0, 5).mapToInt(Blocks.at(new int[] {1, 2}, new int[] {4, 1})::owner))
                .containsExactly(-1, 1, 1, -1, 0);
    }
}
