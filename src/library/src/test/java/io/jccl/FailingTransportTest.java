package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.api.AbortedException;
import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.Grid;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.StallException;
import io.jccl.api.Stencil;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;
import io.jccl.support.Case;
import io.jccl.support.ChaosTransport;
import io.jccl.support.FailingTransport;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When MPI fails, or a rank gives up in mid-transfer, every call is right or throws, and nothing hangs or leaks. */
@Timeout(value = 200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class FailingTransportTest {
    private static final int RANKS = 3;

    static Stream<Arguments> kindsOfCall() {
        Stream<Arguments> collectives = Stream.of(Collective.values())
                .map(collective -> kind(
                        collective.word(),
                        (world, random) -> Case.random(collective, RANKS, 1 << random.nextInt(17), random)
                                .check(world)));
        return Stream.concat(
                collectives,
                Stream.of(
                        kind("messages", FailingTransportTest::passAround),
                        kind("duplicate", (world, _) -> {
                            try (Communicator child = world.duplicate()) {
                                assertThat(child.allReduce(1, ReduceOp.SUM)).isEqualTo(RANKS);
                            }
                        }),
                        kind("subset", (world, _) -> {
                            try (Communicator child = world.subset(2, 1, 0)) {
                                assertThat(child.allGather(world.rank())).containsExactly(2, 1, 0);
                            }
                        }),
                        kind(
                                "values",
                                (world, _) -> assertThat(world.values(Codec.STRING)
                                                .exchange(Map.of((world.rank() + 1) % RANKS, "x")))
                                        .containsExactly(Map.entry((world.rank() + 2) % RANKS, "x"))),
                        kind("halo", (world, _) -> {
                            int[] field = {0, world.rank(), 0};
                            Grid ring = Grid.of(RANKS, new int[] {RANKS}, new boolean[] {true});
                            world.prepareHalo(ring, Span.of(field), new int[] {3}, 1, Stencil.STAR)
                                    .start()
                                    .await();
                            assertThat(field)
                                    .containsExactly(
                                            (world.rank() + 2) % RANKS, world.rank(), (world.rank() + 1) % RANKS);
                        })));
    }

    private static Arguments kind(String name, BiConsumer<Communicator, SplittableRandom> call) {
        return Arguments.of(name, call);
    }

    private static void passAround(Communicator world, SplittableRandom common) {
        int count = 1 << common.nextInt(19);
        int previous = (world.rank() + RANKS - 1) % RANKS;
        MemorySegment sent = Arena.ofAuto().allocate(count).fill((byte) (world.rank() + 1));
        byte[] got = new byte[count];
        Request send = world.async()
                .send(
                        Span.of(sent, DataType.INT8),
                        (world.rank() + 1) % RANKS,
                        0,
                        Case.pick(List.of(SendMode.values()), common));
        if (common.nextBoolean()) {
            world.recv(Span.of(got), previous, 0);
        } else {
            world.matchProbe(Communicator.ANY_SOURCE, 0).recv(Span.of(got));
        }
        send.await();
        assertThat(got).containsOnly(previous + 1);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("kindsOfCall")
    void everyKindOfCallIsRightOrThrows(String name, BiConsumer<Communicator, SplittableRandom> call) {
        AtomicInteger thrown = new AtomicInteger();
        Jobs.together(IntStream.range(0, Integer.getInteger("failure.seeds", 16))
                .<Runnable>mapToObj(seed -> () -> runFailing(call, seed, thrown))
                .toArray(Runnable[]::new));
        assertThat(thrown).hasPositiveValue();
    }

    private static void runFailing(BiConsumer<Communicator, SplittableRandom> call, int seed, AtomicInteger thrown) {
        List<FailingTransport> transports = FailingTransport.connect(RANKS, seed);
        Config config = Jobs.DEADLINE.with("shm", "off");
        Throwable outcome = catchThrowable(() -> ThreadJob.run(
                List.copyOf(transports),
                rank -> Settings.resolve(config.with("host", "h" + rank % (1 + seed % RANKS))),
                world -> {
                    SplittableRandom common = new SplittableRandom(seed);
                    world.barrier();
                    if (world.rank() == seed / 2 % RANKS) {
                        transports.get(world.rank()).callsUntilFailure().set(1 + seed);
                    }
                    try (world) {
                        for (int i = 0; i < 3; i++) {
                            call.accept(world, common);
                        }
                    } catch (JcclException failure) {
                        assertThat(failure).as("seed %d", seed).isNotInstanceOf(StallException.class);
                        thrown.incrementAndGet();
                    }
                }));
        if (outcome != null) {
            assertThat(outcome)
                    .as("seed %d", seed)
                    .isInstanceOf(JcclException.class)
                    .hasMessageContaining(FailingTransport.MESSAGE);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "true, 2", "false, 1", "false, 2"})
    void aReceiverNeverReturnsWhatASenderWroteAfterGivingUp(boolean collective, int hosts) {
        ThreadJob.run(
                ChaosTransport.connect(2, 1, 2),
                rank -> Settings.resolve(Jobs.DEADLINE.with("shm", "off").with("host", "h" + rank % hosts)),
                world -> {
                    MemorySegment memory = Arena.ofAuto().allocate(512 << 10);
                    Span data = Span.of(memory, DataType.INT8);
                    for (int round = 0; round < 60; round++) {
                        memory.fill((byte) (1 - world.rank()));
                        Communicator doomed = world.duplicate();
                        if (world.rank() == 0) {
                            Request request = collective
                                    ? doomed.async().broadcast(data, 0)
                                    : doomed.async().send(data, 1, 0);
                            for (int poll = 0; poll < round; poll++) {
                                request.test();
                            }
                            doomed.abort("given up");
                            var _ = catchThrowable(request::await);
                            memory.fill((byte) 2);
                        } else if (catchThrowable(
                                        collective ? () -> doomed.broadcast(data, 0) : () -> doomed.recv(data, 0, 0))
                                == null) {
                            assertThat(memory.toArray(ValueLayout.JAVA_BYTE)).doesNotContain(0, 2);
                        }
                        var _ = catchThrowable(doomed::close);
                        world.barrier();
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void abortedTransfersAreDrainedAndTheirMemoryFreed(int hosts) {
        ThreadJob.run(
                ChaosTransport.connect(2, 1, 1),
                rank -> Settings.resolve(Jobs.DEADLINE.with("shm", "off").with("host", "h" + rank % hosts)),
                world -> {
                    long stagedBytes = Staging.heldBytes();
                    List<WeakReference<MemorySegment.Scope>> sent = new ArrayList<>();
                    for (int round = 0; round < 100; round++) {
                        Communicator doomed = world.duplicate();
                        if (world.rank() == 0) {
                            MemorySegment memory = Arena.ofAuto().allocate(2 << 20);
                            sent.add(new WeakReference<>(memory.scope()));
                            Span data = round % 2 == 0 ? Span.of(new byte[2 << 20]) : Span.of(memory, DataType.INT8);
                            Request request = doomed.async().broadcast(data, 0);
                            doomed.abort("given up");
                            assertThatThrownBy(request::await).isInstanceOf(AbortedException.class);
                        }
                        world.barrier();
                        var _ = catchThrowable(doomed::close);
                    }
                    System.gc();
                    assertThat(Staging.heldBytes() - stagedBytes).isLessThan(32 << 20);
                    assertThat(sent).filteredOn(scope -> scope.get() != null).hasSizeLessThan(10);
                });
    }
}
