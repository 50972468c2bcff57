package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Blocks;
import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.MismatchException;
import io.jccl.api.RankBody;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Step;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.AlgorithmSelector;
import io.jccl.internal.tuning.CallShape;
import io.jccl.internal.tuning.Choice;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import io.jccl.support.Case;
import io.jccl.support.ChaosTransport;
import io.jccl.support.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the cost model chooses between hosts is right, on networks that make it choose every kind of variant. */
@Timeout(200)
@Tag("slow")
class BetweenHostsTest {
    @TempDir
    Path folder;

    private Config onNetwork(String delayAndBandwidth) throws IOException {
        if (delayAndBandwidth == null) {
            return Jobs.DEADLINE;
        }
        String[] figures = delayAndBandwidth.split(" ", -1);
        Path file = Files.writeString(
                folder.resolve("network.json"),
                "{\"format_version\": 2, \"network\": {\"delay_us\": %s, \"bandwidth_mb_per_s\": %s}}"
                        .formatted(figures[0], figures[1]));
        return Jobs.DEADLINE.with("tuning", file.toString());
    }

    /** Each letter is a rank's host. */
    private static void run(String hosts, Config config, long seed, RankBody body) {
        ThreadJob.run(
                ChaosTransport.connect(hosts.length(), seed, 2),
                rank -> Settings.resolve(config.with("host", hosts.substring(rank, rank + 1))),
                body);
    }

    @ParameterizedTest
    @CsvSource({
        "aabbccdd, , on",
        "abcdefg, , on",
        "abcabcaba, , off",
        "aaaaabcc, 1 1, on",
        "abcdeab, 1 100, on",
        "aabbbccd, 1000 10000, off"
    })
    void everyCollectiveIsRight(String hosts, String network, String shm) throws IOException {
        run(hosts, onNetwork(network).with("shm", shm), hosts.hashCode(), world -> {
            SplittableRandom random = new SplittableRandom(hosts.hashCode());
            for (Collective collective : Collective.values()) {
                for (int count : List.of(3, 500, collective.hasBlocks() ? 9000 : 70_000)) {
                    Case.random(collective, hosts.length(), count, random).check(world);
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"auto, 1", "hierarchical, 2", "bruck, 3", "binomial, 4"})
    void shortAndLongBlocksMixInOneCall(String algorithm, long seed) {
        run("aabbbca", Jobs.DEADLINE.with("algorithm", algorithm), seed, world -> {
            SplittableRandom random = new SplittableRandom(seed);
            for (Collective collective : List.of(Collective.ALL_TO_ALL, Collective.GATHER, Collective.SCATTER)) {
                for (int count : List.of(0, 40, 700, 700, 1300, 1300, 30_000)) {
                    new Case(
                                    collective,
                                    true,
                                    DataType.INT32,
                                    ReduceOp.SUM,
                                    count,
                                    random.nextInt(7),
                                    random.nextLong())
                            .check(world);
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"2, 3", "2, 5000", "5000, 2", "5000, 5001", "0, 1"})
    void countsThatDifferAreNamedWhicheverWayTheBlockGoes(int sent, int expected) {
        run("aabb", Jobs.DEADLINE.with("algorithm", "hierarchical"), 1, world -> {
            Blocks send = Blocks.packed(1, 1, 1, world.rank() == 1 ? sent : 1);
            Blocks recv = Blocks.packed(1, world.rank() == 3 ? expected : 1, 1, 1);
            assertThatThrownBy(() -> {
                        world.allToAllV(Span.of(new int[6000]), send, Span.of(new int[6000]), recv);
                        world.barrier();
                    })
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContaining("rank 1 sends " + sent + " elements to rank 3, which expects " + expected);
        });
    }

    @Test
    void oneLongBlockAmongShortOnesIsPipelined() {
        Blocks blocks = Blocks.packed(1, 0, 300_000, 2, 1, 0, 0, 3);
        long signature = Signature.withSkew(
                Signature.of(Collective.ALL_GATHER, CallOrigin.PLAIN, true, DataType.INT32, Operator.SUM, 0), blocks);
        Choice choice = selector(8, 1).choose(CallShape.of(signature, Operator.SUM, 300_000, 8, false));
        assertThat(choice.algorithm().name()).isEqualTo("ring");
        assertThat(choice.chunkBytes()).isLessThan(100_000);

        run("abcdefgh", Jobs.DEADLINE, 1, world -> {
            int[] expected = IntStream.range(0, (int) blocks.total()).toArray();
            int[] all = new int[expected.length];
            world.allGatherV(Span.of(expected).block(blocks, world.rank()), Span.of(all), blocks);
            assertThat(all).isEqualTo(expected);
        });
    }

    @ParameterizedTest
    @EnumSource(Collective.class)
    void shortCallsSendLogarithmicallyManyMessages(Collective collective) {
        for (int hosts : List.of(64, 1024)) {
            Topology topology = topology(hosts, 8);
            Choice choice = selector(hosts, 8).choose(CallShape.of(collective, 8));
            List<Step> steps = choice
                    .algorithm()
                    .schedule(new Role(collective, topology.ranks(), 0, 0, choice.chunks(), Order.ANY, false), topology)
                    .rounds()
                    .stream()
                    .flatMap(List::stream)
                    .toList();
            assertThat(steps.stream().filter(Step::sends).count())
                    .as("%d hosts", hosts)
                    .isLessThanOrEqualTo(hosts == 64 ? 48 : 80);
            assertThat(steps.stream().filter(Step::receives).count())
                    .as("%d hosts", hosts)
                    .isLessThanOrEqualTo(hosts == 64 ? 48 : 80);
        }
    }

    private static Topology topology(int hosts, int ranksOnEach) {
        return Topology.of(IntStream.range(0, hosts * ranksOnEach)
                .mapToObj(rank -> rank / ranksOnEach)
                .toList());
    }

    private static AlgorithmSelector selector(int hosts, int ranksOnEach) {
        return new AlgorithmSelector(
                new Layout(topology(hosts, ranksOnEach), true, 1), Settings.defaults(), Tuning.NONE);
    }
}
