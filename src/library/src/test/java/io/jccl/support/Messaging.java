package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.MatchedMessage;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.api.TruncationException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Point-to-point behaviour, as checks that run on two or more ranks of any transport. */
public final class Messaging {
    private static final List<Integer> SIZES = List.of(0, 1, 100, 5000, 32_736, 32_737, 300_000, 2_500_001);

    private Messaging() {}

    public static List<Consumer<Communicator>> all() {
        return List.of(
                Messaging::everyModeSizeAndStyle,
                Messaging::orderUnderWildcards,
                Messaging::probes,
                Messaging::cancel,
                Messaging::truncation,
                Messaging::modesWaitAsTheySay,
                Messaging::selfAndNobody,
                Messaging::anyOrderInAGroup,
                Messaging::manyRequestsThenASend);
    }

    static void everyModeSizeAndStyle(Communicator world) {
        SplittableRandom random = new SplittableRandom(world.rank());
        for (SendMode mode : SendMode.values()) {
            for (int size : SIZES) {
                Memory memory = Case.pick(List.of(Memory.values()), random);
                Style style =
                        memory == Memory.CONFINED_ARENA ? Style.BLOCKING : Case.pick(List.of(Style.values()), random);
                byte[] content = Serial.data(DataType.INT8, size, size);
                try (Arena arena = memory.newArena()) {
                    Memory.Guarded data =
                            memory.holding(world.rank() == 0 ? content : new byte[size], DataType.INT8, arena);
                    if (world.rank() < 2) {
                        style.run(
                                world,
                                calls -> world.rank() == 0
                                        ? calls.send(data.span(), 1, size, mode)
                                        : calls.recv(data.span(), 0, size));
                        assertThat(data.span().segment().mismatch(MemorySegment.ofArray(content)))
                                .as("%s of %d bytes", mode, size)
                                .isEqualTo(-1);
                    }
                    data.assertMarginsIntact();
                }
            }
        }
    }

    static void orderUnderWildcards(Communicator world) {
        int messages = 40;
        if (world.rank() > 0) {
            Request.awaitAll(IntStream.range(0, messages)
                    .mapToObj(i -> world.async().send(Span.of(new byte[SIZES.get(i % 7)]), 0, i))
                    .toList());
        }
        int[] next = new int[world.size()];
        for (int i = 0; world.rank() == 0 && i < messages * (world.size() - 1); i++) {
            Status status = world.recv(Span.of(new byte[300_000]), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            assertThat(status.tag()).isEqualTo(next[status.source()]++);
            assertThat(status.count(DataType.INT8))
                    .isEqualTo(SIZES.get(status.tag() % 7).longValue());
        }
        world.barrier();
    }

    static void probes(Communicator world) {
        assertThat(world.tryProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG))
                .isEmpty();
        world.barrier();
        for (int size : List.of(8, 100_000)) {
            byte[] first = Serial.data(DataType.INT8, size, 1);
            if (world.rank() == 0) {
                world.group(calls -> List.of(first, new byte[] {2}, new byte[] {3})
                        .forEach(data -> calls.send(Span.of(data), 1, world.maxTag())));
            } else if (world.rank() == 1) {
                assertThat(world.probe(Communicator.ANY_SOURCE, Communicator.ANY_TAG))
                        .isEqualTo(new Status(0, world.maxTag(), size));
                assertThat(world.tryProbeType(0, world.maxTag())).contains(DataType.INT8);
                assertThat(world.tryProbeType(0, world.maxTag() - 1)).isEmpty();
                MatchedMessage claimed = world.tryMatchProbe(0, world.maxTag()).orElseThrow();
                byte[] later = new byte[2];
                world.recv(Span.of(later), 0, world.maxTag());
                world.matchProbe(0, Communicator.ANY_TAG)
                        .recvAsync(Span.of(later).slice(1, 1))
                        .await();
                assertThat(later).containsExactly(2, 3);
                assertThat(claimed.recvBytes()).isEqualTo(first);
                assertThatThrownBy(claimed::recvBytes).isInstanceOf(IllegalStateException.class);
            }
        }
        world.barrier();
    }

    static void cancel(Communicator world) {
        int[] data = {-1, -1};
        int previous = (world.rank() + world.size() - 1) % world.size();
        Request cancelled = world.async().recv(Span.of(data).slice(0, 1), previous, 5);
        assertThat(cancelled.await(Duration.ofMillis(5))).isFalse();
        assertThat(List.of(cancelled.cancel(), cancelled.test(), cancelled.cancel()))
                .containsExactly(true, true, false);
        Request matched = world.async().recv(Span.of(data).slice(1, 1), previous, 5);
        world.barrier();
        world.send(Span.of(new int[] {world.rank()}), (world.rank() + 1) % world.size(), 5);
        assertThat(Request.awaitAny(null, matched)).isEqualTo(1);
        assertThat(matched.cancel()).isFalse();
        assertThat(data).containsExactly(-1, previous);
        assertThat(matched.status()).isEqualTo(new Status(previous, 5, 4));
    }

    static void truncation(Communicator world) {
        for (int size : List.of(16, 1 << 20)) {
            if (world.rank() == 0) {
                world.send(Span.of(Serial.data(DataType.INT8, size, 1)), 1, 0);
            } else if (world.rank() == 1) {
                Memory.Guarded half = Memory.DIRECT_BUFFER.holding(new byte[size / 2], DataType.INT8, Arena.global());
                assertThatThrownBy(() -> world.recv(half.span(), 0, 0))
                        .isInstanceOf(TruncationException.class)
                        .hasMessageContainingAll(size + " bytes", size / 2 + " bytes");
                half.assertMarginsIntact();
            }
        }
    }

    static void modesWaitAsTheySay(Communicator world) {
        long[] large = new long[200_000];
        if (world.rank() == 0) {
            large[199_999] = 42;
            world.send(Span.of(large), 1, 1, SendMode.BUFFERED);
            large[199_999] = 0;
            Request synchronous = world.async().send(Span.of(new int[1]), 1, 2, SendMode.SYNCHRONOUS);
            assertThat(synchronous.await(Duration.ofMillis(50))).isFalse();
            world.barrier();
            synchronous.await();
            return;
        }
        world.barrier();
        if (world.rank() == 1) {
            world.recv(Span.of(new int[1]), 0, 2);
            world.recv(Span.of(large), 0, 1);
            assertThat(large[199_999]).isEqualTo(42);
        }
    }

    static void selfAndNobody(Communicator world) {
        for (int size : List.of(3, 100_000)) {
            int[] data = new int[size];
            Arrays.fill(data, world.rank());
            int previous = (world.rank() + world.size() - 1) % world.size();
            world.sendRecv(Span.of(data), (world.rank() + 1) % world.size(), Span.of(data), previous, 0);
            int[] copy = new int[size];
            assertThat(world.sendRecv(Span.of(data), world.rank(), Span.of(copy), world.rank(), 1)
                            .count(DataType.INT32))
                    .isEqualTo(size);
            Status nothing =
                    world.sendRecv(Span.of(data), Communicator.NO_RANK, Span.of(copy), Communicator.NO_RANK, 0);
            assertThat(List.of(nothing.source(), (int) nothing.byteSize())).containsExactly(Communicator.NO_RANK, 0);
            assertThat(Arrays.stream(copy).distinct()).containsExactly(previous);
        }
    }

    /** Rank 0 uses a group, with every send before any receive. Rank 1 does not. */
    static void anyOrderInAGroup(Communicator world) {
        int[] data =
                IntStream.range(0, 5000).map(i -> world.rank() == 0 ? i : 0).toArray();
        int[] echoed = new int[data.length];
        if (world.rank() == 0) {
            world.group(calls -> {
                IntStream.range(0, data.length)
                        .forEach(i -> calls.send(Span.of(data).slice(i, 1), 1, i, SendMode.values()[i % 3]));
                IntStream.range(0, data.length)
                        .forEach(i -> calls.recv(Span.of(echoed).slice(i, 1), 1, i));
            });
            assertThat(echoed).isEqualTo(data);
        }
        for (int i = data.length - 1; world.rank() == 1 && i >= 0; i--) {
            world.recv(Span.of(data).slice(i, 1), 0, i);
            world.send(Span.of(data).slice(i, 1), 0, i);
        }
    }

    static void manyRequestsThenASend(Communicator world) {
        int[] data = IntStream.range(0, 10_000).toArray();
        if (world.rank() == 1) {
            world.recv(Span.of(new int[20_000]), 0, 0);
        }
        List<Request> requests = IntStream.range(0, data.length)
                .mapToObj(i -> world.async().allReduce(Span.of(data).slice(i, 1), ReduceOp.SUM))
                .toList();
        if (world.rank() == 0) {
            world.send(Span.of(new int[20_000]), 1, 0);
        }
        Request.awaitAll(requests);
        assertThat(data)
                .isEqualTo(IntStream.range(0, 10_000).map(i -> i * world.size()).toArray());
    }
}
