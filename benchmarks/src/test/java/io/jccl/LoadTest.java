package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.internal.bench.CountingTransport;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.settings.Settings;
import io.jccl.support.Footprint;
import io.jccl.support.Jobs;
import io.jccl.support.Warnings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory and time stay in proportion, however a program loads the library. */
@Timeout(120)
@Tag("slow")
class LoadTest {
    private static final int MESSAGE_BYTES = 16_000;
    private static final int MESSAGES = 3000;
    private static final int MESSAGES_IN_THE_BUDGET = (16 << 20) / MESSAGE_BYTES;

    private static void flood(Communicator world, AtomicInteger sent) {
        int[] data = new int[MESSAGE_BYTES / Integer.BYTES];
        for (int i = 0; i < MESSAGES; i++) {
            data[0] = i;
            world.send(Span.of(data), 1, 0);
            sent.incrementAndGet();
        }
    }

    private static void drain(Communicator world) {
        int[] data = new int[MESSAGE_BYTES / Integer.BYTES];
        for (int i = 0; i < MESSAGES; i++) {
            world.recv(Span.of(data), 0, 0);
            assertThat(data[0]).isEqualTo(i);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void sendersWaitForAReceiverThatIsBusyElsewhere(String shm) {
        AtomicInteger sent = new AtomicInteger();
        try (Warnings warnings = new Warnings()) {
            Jccl.runInThreads(3, Jobs.DEADLINE.with("shm", shm), world -> {
                Span word = Span.of(new int[1]);
                if (world.rank() == 0) {
                    flood(world, sent);
                } else if (world.rank() == 1) {
                    Request stop = world.async().recv(Span.of(new int[1]), 0, 9);
                    world.recv(word, Communicator.ANY_SOURCE, 1);
                    assertThat(sent.get()).isLessThan(MESSAGES_IN_THE_BUDGET);
                    drain(world);
                    stop.cancel();
                } else {
                    Thread.sleep(1200);
                    world.send(word, 1, 1);
                }
            });
            assertThat(warnings.lines()).isEmpty();
        }
    }

    static Stream<BiConsumer<Communicator, Communicator>> waitsForTheSender() {
        Span word = Span.of(new int[0]);
        return Stream.of(
                (world, _) -> world.barrier(),
                (_, other) -> other.barrier(),
                (world, _) -> {
                    // Rank 1 hears from rank 2, which hears from rank 0.
                    if (world.rank() != 0) {
                        world.recv(word, world.rank() == 1 ? Communicator.ANY_SOURCE : 0, 1);
                    }
                    if (world.rank() != 1) {
                        world.send(word, world.rank() == 0 ? 2 : 1, 1);
                    }
                },
                (world, _) -> {
                    if (world.rank() == 0) {
                        world.send(word, 1, 1);
                    } else if (world.rank() == 1) {
                        world.async().recv(word, 0, 1).toFuture().join();
                    }
                });
    }

    @ParameterizedTest
    @MethodSource("waitsForTheSender")
    void theBudgetGivesWayWhenNeitherSideCanGoOn(BiConsumer<Communicator, Communicator> wait) {
        try (Warnings warnings = new Warnings()) {
            Jobs.run(3, world -> {
                try (Communicator other = world.duplicate()) {
                    if (world.rank() == 0) {
                        flood(world, new AtomicInteger());
                    }
                    wait.accept(world, other);
                    if (world.rank() == 1) {
                        drain(world);
                    }
                }
            });
            assertThat(warnings.lines()).singleElement().asString().contains("budget", "neither can go on");
        }
    }

    /** Enough of each are queued for the indexes to be used, and the oracle is a search from the front. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void indexedMatchingKeepsWildcardsAndOrder(boolean receivesFirst) {
        Jccl.runInThreads(1, Jobs.DEADLINE.with("unreceived", "warn"), world -> {
            SplittableRandom random = new SplittableRandom(3);
            List<Integer> sentTags =
                    new ArrayList<>(random.ints(2000, 0, 150).boxed().toList());
            int[] wantedTags = random.ints(2000, -3, 150)
                    .map(tag -> Math.max(tag, Communicator.ANY_TAG))
                    .toArray();
            int[] got = new int[wantedTags.length];
            List<Request> requests = new ArrayList<>();
            Runnable receive = () -> IntStream.range(0, got.length)
                    .forEach(i -> requests.add(
                            world.async().recv(Span.of(got).slice(i, 1), random.nextInt(-1, 1), wantedTags[i])));
            Runnable send = () -> IntStream.range(0, sentTags.size())
                    .forEach(i -> world.send(Span.of(new int[] {i + 1}), 0, sentTags.get(i)));
            (receivesFirst ? receive : send).run();
            (receivesFirst ? send : receive).run();
            requests.forEach(Request::cancel);
            int[] expected = new int[got.length];
            for (int i = 0; i < got.length; i++) {
                int tag = wantedTags[i];
                int match = IntStream.range(0, sentTags.size())
                        .filter(at -> sentTags.get(at) >= 0 && (tag < 0 || sentTags.get(at) == tag))
                        .findFirst()
                        .orElse(-1);
                expected[i] = match + 1;
                if (match >= 0) {
                    sentTags.set(match, -1);
                }
            }
            assertThat(got).isEqualTo(expected);
        });
    }

    @Test
    void slotsAreBoundedForEachRank() throws IOException {
        long before = Footprint.sharedBytes();
        Jccl.runInThreads(64, Jobs.DEADLINE.with("algorithm", "direct"), world -> {
            int[] data = new int[64 * 2048];
            int[] result = new int[data.length];
            Arrays.fill(data, world.rank());
            world.allToAll(Span.of(data), Span.of(result));
            assertThat(IntStream.range(0, result.length)
                            .filter(i -> result[i] != i / 2048)
                            .count())
                    .isZero();
            world.barrier();
            assertThat(world.rank() == 0 ? Footprint.sharedBytes() - before : 0).isLessThan(100L << 20);
            world.barrier();
        });
    }

    @Test
    void manyWaitingThreadsAllFinish() {
        Jobs.run(3, world -> {
            List<Communicator> own =
                    Stream.generate(world::duplicate).limit(128).toList();
            Jobs.together((world.rank() % 2 == 0 ? own : own.reversed())
                    .stream()
                            .<Runnable>map(each -> () -> {
                                for (int i = 0; i < 10; i++) {
                                    assertThat(each.allReduce(i, ReduceOp.SUM)).isEqualTo(3L * i);
                                }
                                each.close();
                            })
                            .toArray(Runnable[]::new));
        });
    }

    /** Rank 0 is late, so that notices are counted too. Eight times the ranks is 1.6 times the logarithm. */
    @Test
    void messagesForEachRankGrowWithTheLogarithm() {
        long[] most = new long[2];
        for (int i = 0; i < 2; i++) {
            List<CountingTransport> transports = CountingTransport.connect(32 << (3 * i));
            ThreadJob.run(List.copyOf(transports), _ -> Settings.resolve(Jobs.DEADLINE.with("shm", "off")), world -> {
                Thread.sleep(world.rank() == 0 ? 1500 : 0);
                assertThat(world.allReduce(1, ReduceOp.SUM)).isEqualTo(world.size());
            });
            most[i] = transports.stream()
                    .mapToLong(CountingTransport::sends)
                    .max()
                    .orElseThrow();
        }
        assertThat(most[1]).isLessThan(3 * most[0]);
    }
}
