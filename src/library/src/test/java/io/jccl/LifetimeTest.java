package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.support.Footprint;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No address outlives its memory. */
@Timeout(60)
@Tag("slow")
class LifetimeTest {
    static Stream<BiConsumer<Communicator, Span>> waits() {
        return Stream.of(
                (world, data) -> world.allReduce(data, ReduceOp.MAX),
                (world, data) -> world.group(all -> all.allReduce(data, ReduceOp.MAX)),
                (world, data) -> {
                    if (world.rank() == 0) {
                        world.recv(data, 1, 0);
                    } else {
                        world.send(data, 0, 0);
                    }
                });
    }

    @ParameterizedTest
    @MethodSource("waits")
    void anArenaCannotBeClosedUnderACallThatWaits(BiConsumer<Communicator, Span> call) {
        for (int bytes : List.of(8, 4 << 10, 4 << 20)) {
            CountDownLatch tried = new CountDownLatch(1);
            Jccl.runInThreads(2, Jobs.DEADLINE.with("shm", bytes == 8 ? "off" : "on"), world -> {
                try (Arena arena = Arena.ofShared()) {
                    MemorySegment memory = arena.allocate(bytes).fill((byte) world.rank());
                    if (world.rank() == 0) {
                        Thread caller = Thread.currentThread();
                        Thread.ofPlatform().start(() -> {
                            while (Stream.of(caller.getStackTrace())
                                    .noneMatch(frame -> frame.getMethodName().equals("pollUntil"))) {
                                Thread.onSpinWait();
                            }
                            assertThatThrownBy(arena::close).isInstanceOf(IllegalStateException.class);
                            tried.countDown();
                        });
                    } else {
                        tried.await();
                    }
                    call.accept(world, Span.of(memory, DataType.INT8));
                    assertThat(memory.toArray(ValueLayout.JAVA_BYTE)).containsOnly(1);
                }
            });
        }
    }

    @Test
    void virtualThreadsWaitOnSharedArenasWithoutHoldingTheirCarriers() {
        int threads = 4 * Runtime.getRuntime().availableProcessors();
        Jobs.run(1, world -> {
            try (Arena arena = Arena.ofShared()) {
                List<MemorySegment> received = Stream.generate(() -> arena.allocate(1 << 20))
                        .limit(threads)
                        .toList();
                Span sent = Span.of(arena.allocate(1 << 20).fill((byte) 7), DataType.INT8);
                List<Thread> all = new ArrayList<>();
                for (MemorySegment memory : received) {
                    all.add(Thread.startVirtualThread(() -> world.recv(Span.of(memory, DataType.INT8), 0, 0)));
                }
                all.add(Thread.startVirtualThread(() -> received.forEach(_ -> world.send(sent, 0, 0))));
                for (Thread thread : all) {
                    thread.join();
                }
                assertThat(received).allMatch(memory -> memory.mismatch(sent.segment()) < 0);
            }
        });
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // They are closed together.
    void aGroupTakesMoreArenasThanItCanPin() {
        Jobs.run(2, world -> {
            List<Arena> arenas = Stream.generate(Arena::ofShared).limit(30).toList();
            List<MemorySegment> sums = arenas.stream()
                    .map(arena -> arena.allocateFrom(ValueLayout.JAVA_INT, 21))
                    .toList();
            world.group(all -> sums.forEach(sum -> all.allReduce(Span.of(sum, DataType.INT32), ReduceOp.SUM)));
            assertThat(sums).allMatch(sum -> sum.get(ValueLayout.JAVA_INT, 0) == 42);
            arenas.forEach(Arena::close);
        });
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void anOpCannotCloseTheConfinedArenaOfItsOwnCall(boolean grouped, boolean inPieces) {
        Jobs.run(2, world -> {
            try (Arena arena = Arena.ofConfined()) {
                Span whole = Span.of(arena.allocate(1 << 20), DataType.INT32);
                Span data = inPieces ? Span.concat(whole.slice(0, 1000), whole.slice(2000, 100_000)) : whole;
                ReduceOp closing = ReduceOp.of(DataType.INT32, 1, (_, _) -> arena.close());
                assertThatThrownBy(() -> {
                            if (grouped) {
                                world.group(all -> all.allReduce(data, closing));
                            } else {
                                world.allReduce(data, closing);
                            }
                        })
                        .isInstanceOf(JcclException.class);
                assertThat(arena.scope().isAlive()).isTrue();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOpCannotCloseTheConfinedArenaOfAnotherCall(boolean grouped) {
        Jobs.run(2, world -> {
            Thread owner = Thread.currentThread();
            try (Arena arena = Arena.ofConfined();
                    Communicator other = world.duplicate()) {
                Span data = Span.of(arena.allocate(4 << 20), DataType.INT32);
                AtomicBoolean waiting = new AtomicBoolean();
                ReduceOp closing = ReduceOp.of(DataType.INT32, 1, (_, _) -> {
                    if (waiting.get() && owner.equals(Thread.currentThread())) {
                        assertThatThrownBy(arena::close).isInstanceOf(IllegalStateException.class);
                    }
                });
                Span own = Span.of(new int[1 << 20]);
                Request elsewhere = other.async().allReduce(Span.of(new int[1 << 22]), closing);
                waiting.set(true);
                if (grouped) {
                    world.group(all -> {
                        all.allReduce(own, closing);
                        all.allReduce(data, ReduceOp.SUM);
                    });
                } else {
                    world.allReduce(data, ReduceOp.SUM);
                }
                waiting.set(false);
                elsewhere.await();
                assertThat(arena.scope().isAlive()).isTrue();
            }
        });
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // They are closed together.
    void anOpRunsOnThousandsOfArenas() {
        Jobs.run(2, world -> {
            List<Arena> arenas = Stream.generate(Arena::ofConfined).limit(3000).toList();
            List<MemorySegment> parts = arenas.stream()
                    .map(arena -> arena.allocateFrom(ValueLayout.JAVA_INT, world.rank() + 1))
                    .toList();
            world.allReduce(
                    Span.concat(parts.stream()
                            .map(part -> Span.of(part, DataType.INT32))
                            .toList()),
                    ReduceOp.of(DataType.INT32, 1, (left, right) -> {
                        assertThatThrownBy(arenas.get(2345)::close).isInstanceOf(RuntimeException.class);
                        left.copyFrom(right);
                    }));
            assertThat(parts).allMatch(part -> part.get(ValueLayout.JAVA_INT, 0) == 2);
            arenas.forEach(Arena::close);
        });
    }

    @Test
    void idleCommunicatorsHoldNoSlots() {
        Jobs.run(2, world -> {
            long before = Footprint.sharedBytes();
            List<Communicator> open = new ArrayList<>();
            for (int i = 0; i < 340; i++) {
                if (i < 300) {
                    open.add(world.duplicate());
                }
                int[] data = IntStream.range(0, 10_000).toArray();
                open.get(i % 300).allReduce(Span.of(data), ReduceOp.SUM);
                assertThat(data)
                        .isEqualTo(IntStream.range(0, 10_000).map(k -> 2 * k).toArray());
            }
            assertThat(Footprint.sharedBytes() - before).isLessThan(100L << 20);
            open.forEach(Communicator::close);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFinishedRequestKeepsNoMemory(boolean fails) {
        Jobs.run(2, world -> {
            List<WeakReference<int[]>> arrays = new ArrayList<>();
            int peer = 1 - world.rank();
            Communicator own = world.duplicate();
            List<Request> requests = List.of(
                    own.async().recv(watched(arrays), peer, 0),
                    own.async().send(watched(arrays), peer, fails ? 1 : 0),
                    own.async().allReduce(watched(arrays), ReduceOp.SUM));
            if (fails) {
                world.barrier();
                own.abort("enough");
            }
            requests.forEach(
                    request -> request.toFuture().exceptionally(_ -> null).join());
            own.close();
            awaitCollection(arrays);
            assertThat(requests.getFirst().toFuture().isCompletedExceptionally())
                    .isEqualTo(fails);
        });
    }

    @Test
    void aClosedPreparedOperationKeepsNoMemory() {
        Jobs.run(2, world -> {
            List<WeakReference<int[]>> arrays = new ArrayList<>();
            int peer = 1 - world.rank();
            Prepared all = Prepared.all(
                    world.prepare().recv(watched(arrays), peer, 0),
                    world.prepare().send(watched(arrays), peer, 0),
                    world.prepare().allReduce(watched(arrays), ReduceOp.SUM));
            Request request = all.start();
            request.await();
            all.close();
            awaitCollection(arrays);
            assertThat(request.test()).isTrue();
        });
    }

    private static Span watched(List<WeakReference<int[]>> arrays) {
        int[] array = new int[100_000];
        arrays.add(new WeakReference<>(array));
        return Span.of(array);
    }

    private static void awaitCollection(List<WeakReference<int[]>> arrays) throws InterruptedException {
        for (int i = 0; i < 200 && !arrays.stream().allMatch(array -> array.refersTo(null)); i++) {
            System.gc();
            Thread.sleep(20);
        }
        assertThat(arrays).extracting(array -> array.refersTo(null)).containsOnly(true);
    }

    @Test
    void automaticArenasDoNotPileUpSharedMemory() {
        Jobs.run(2, world -> {
            long before = Footprint.sharedBytes();
            for (int step = 0; step < 25; step++) {
                world.allocate(Arena.ofAuto(), DataType.INT8, 16 << 20);
                assertThat(Footprint.sharedBytes() - before).isLessThan(150L << 20);
            }
        });
    }
}
