package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.api.AbortedException;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.MatchedMessage;
import io.jccl.api.Operations;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.StallException;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operations that share memory give the results of call order, or the later one is refused. */
@Timeout(120)
class CallOrderTest {
    private static int[] filled(int count, int value) {
        int[] data = new int[count];
        Arrays.fill(data, value);
        return data;
    }

    static Stream<Arguments> cases() {
        return Stream.of(1, 100_000)
                .flatMap(count -> Stream.of("on", "off")
                        .flatMap(shm ->
                                Stream.of("group", "async", "prepared").map(style -> Arguments.of(count, shm, style))));
    }

    private static void run(Communicator world, String style, List<Function<Operations<?>, Object>> calls) {
        switch (style) {
            case "group" ->
                world.group(all -> calls.forEach(call -> {
                    var _ = call.apply(all);
                }));
            case "async" ->
                Request.awaitAll(calls.stream()
                        .map(call -> (Request) call.apply(world.async()))
                        .toList());
            default ->
                Prepared.all(calls.stream()
                                .map(call -> (Prepared) call.apply(world.prepare()))
                                .toList())
                        .start()
                        .await();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void whatFollowsACollectiveOrASendSeesCallOrder(int count, String shm, String style) {
        Jccl.runInThreads(3, Jobs.DEADLINE.with("shm", shm), world -> {
            int next = (world.rank() + 1) % 3;
            int previous = (world.rank() + 2) % 3;
            for (int round = 0; round < 10; round++) {
                int[] data = filled(count, world.rank() + 1);
                int[] first = new int[count];
                int[] second = new int[count];
                Span x = Span.of(data);
                run(
                        world,
                        style,
                        List.of(
                                all -> all.send(x, next, 0),
                                all -> all.allReduce(x, ReduceOp.SUM),
                                all -> all.send(x, next, 0),
                                all -> all.scan(x, x, ReduceOp.SUM),
                                all -> all.recv(Span.of(first), previous, 0),
                                all -> all.recv(Span.of(second), previous, 0),
                                all -> all.send(x, next, 1),
                                all -> all.recv(x, previous, 1)));
                assertThat(first).isEqualTo(filled(count, previous + 1));
                assertThat(second).isEqualTo(filled(count, 6));
                assertThat(data).isEqualTo(filled(count, 6 * (previous + 1)));
            }
        });
    }

    @ParameterizedTest
    @MethodSource("cases")
    void nothingFollowsAReceive(int count, String shm, String style) {
        Jccl.runInThreads(2, Jobs.DEADLINE.with("shm", shm), world -> {
            Span x = Span.of(new int[count]);
            int peer = 1 - world.rank();
            for (Function<Operations<?>, Object> later : List.<Function<Operations<?>, Object>>of(
                    all -> all.send(x, peer, 0), all -> all.recv(x, peer, 1), all -> all.allReduce(x, ReduceOp.SUM))) {
                List<Object> started = new ArrayList<>();
                assertThatThrownBy(() -> run(
                                world,
                                style,
                                List.of(
                                        all -> {
                                            started.add(all.recv(x, peer, 0));
                                            return started.getFirst();
                                        },
                                        later)))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("shares memory with the receive from rank " + peer);
                if (style.equals("async")) {
                    assertThat(((Request) started.getFirst()).cancel()).isTrue();
                }
            }
            assertThat(world.allReduce(1, ReduceOp.SUM)).isEqualTo(2);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void receivesOfOnePeerAndTagLandInOrder(String shm) {
        Jccl.runInThreads(2, Jobs.DEADLINE.with("shm", shm), world -> {
            int[] counts = {400_000, 300_000, 100, 200_000, 50, 20};
            int[] data = new int[counts[0]];
            int[] expected = new int[counts[0]];
            world.group(all -> {
                for (int i = 0; i < counts.length; i++) {
                    Arrays.fill(expected, 0, counts[i], i + 1);
                    all.recv(Span.of(data), 1 - world.rank(), 0);
                    all.send(Span.of(filled(counts[i], i + 1)), 1 - world.rank(), 0);
                }
            });
            assertThat(data).isEqualTo(expected);
        });
    }

    @Test
    void blockingCallsAreOrderedAndRefusedToo() {
        Jobs.run(2, world -> {
            int[] data = filled(100_000, 1);
            int[] got = new int[data.length];
            Span x = Span.of(data);
            int peer = 1 - world.rank();
            Request sum = world.async().allReduce(x, ReduceOp.SUM);
            world.sendRecv(x, peer, Span.of(got), peer, 0);
            sum.await();
            assertThat(got).containsOnly(2);

            try (Communicator other = world.duplicate()) {
                Request pending = world.async().send(x.slice(5, 1), peer, 0, SendMode.SYNCHRONOUS);
                assertThatThrownBy(() -> other.allReduce(x, ReduceOp.SUM))
                        .hasMessageContaining("on another communicator");
                other.allReduce(x, Span.of(got), ReduceOp.SUM);
                other.barrier();
                world.recv(Span.of(got), peer, 0);
                pending.await();
            }
        });
    }

    @Test
    void aClaimedMessageDoesNotOvertakeAReceiveIntoItsMemory() {
        Jobs.run(1, world -> {
            Span shared = Span.of(new int[1]);
            Request earlier = world.async().recv(shared, 0, 0);
            world.send(Span.of(new int[] {7}), 0, 1);
            MatchedMessage claimed = world.matchProbe(0, 1);
            assertThatThrownBy(() -> claimed.recv(shared)).hasMessageContaining("shares memory");
            assertThat(earlier.cancel()).isTrue();
            assertThat(claimed.recv(shared).tag()).isEqualTo(1);
        });
    }

    @Test
    void whatACallDoesNotTouchIsFree() {
        Jobs.run(2, world -> {
            Span x = Span.of(new int[8]);
            int peer = 1 - world.rank();
            Request gap = world.async().recv(x.slice(4, 4), peer, 0);
            world.allGatherV(Span.of(new int[2]), x, Blocks.packed(2, 2));
            world.send(x.strided(0, 2, 1, 2), peer, 0);
            gap.await();

            // The peer takes the message first, so the send may not wait for the broadcast that reads the same memory.
            Span big = Span.of(new int[1 << 22]);
            if (world.rank() == 0) {
                Request broadcast = world.async().broadcast(big, 0);
                world.send(big, 1, 0);
                broadcast.await();
            } else {
                world.recv(big, 0, 0);
                world.broadcast(big, 0);
            }
        });
    }

    @Test
    void amongManyPendingRequestsExactlyThoseThatOverlapAreRefused() {
        Jobs.run(1, world -> {
            SplittableRandom random = new SplittableRandom(1);
            Span[] memories = {Span.of(new byte[20_000]), Span.of(Arena.ofAuto().allocate(20_000), DataType.INT8)};
            BitSet[] taken = {new BitSet(), new BitSet()};
            List<Request> pending = new ArrayList<>();
            for (int tag = 0; tag < 4000; tag++) {
                int which = random.nextInt(2);
                int length = 1 + random.nextInt(1 << random.nextInt(6));
                int stride = 1 + random.nextInt(3);
                int start = random.nextInt(19_000);
                BitSet wanted = new BitSet();
                IntStream.range(0, length).forEach(i -> wanted.set(start + i * stride));
                Span span = memories[which].strided(start, length, 1, stride);
                int ownTag = tag;
                Throwable refusal =
                        catchThrowable(() -> pending.add(world.async().recv(span, 0, ownTag)));
                assertThat(refusal != null).isEqualTo(wanted.intersects(taken[which]));
                if (refusal == null) {
                    taken[which].or(wanted);
                }
            }
            assertThat(pending).hasSizeBetween(500, 3500).allMatch(Request::cancel);
        });
    }

    @Test
    void aHeldRequestTimesOutWithWhatHoldsIt() {
        CountDownLatch stalled = new CountDownLatch(1);
        Jccl.runInThreads(2, Config.defaults().with("timeout", "300ms"), world -> {
            if (world.rank() == 0) {
                Span x = Span.of(new int[1]);
                world.async().allReduce(x, ReduceOp.SUM);
                assertThatThrownBy(() -> world.send(x, 1, 0))
                        .isInstanceOf(StallException.class)
                        .hasMessageContaining("allReduce");
                stalled.countDown();
            } else {
                stalled.await();
                assertThatThrownBy(world::close).isInstanceOf(AbortedException.class);
            }
        });
    }
}
