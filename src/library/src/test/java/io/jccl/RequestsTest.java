package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Operations;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import io.jccl.support.Messaging;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages, requests, groups and communicators, with ranks as threads. */
class RequestsTest {
    @ParameterizedTest
    @CsvSource({"2,on", "3,on", "3,off"})
    void messaging(int ranks, String shm) {
        Jccl.runInThreads(
                ranks, Jobs.DEADLINE.with("shm", shm), world -> Messaging.all().forEach(check -> check.accept(world)));
    }

    @Test
    void theProxyFinishesARequestWhileItsCallerSleepsAndThenSleepsItself() {
        // With a timeout, the proxy would keep waking to answer roll calls.
        Jccl.runInThreads(2, world -> {
            float[] data = new float[1 << 20];
            Arrays.fill(data, 1);
            // Rank 0 is late, so rank 1's request cannot be over by the time that it has been started.
            Thread.sleep(world.rank() == 0 ? 100 : 0);
            // The callback blocks in the library, which it could not do inside the proxy.
            CompletableFuture<Long> next = world.async()
                    .allReduce(Span.of(data), ReduceOp.SUM)
                    .toFuture()
                    .thenApply(_ -> world.allReduce(5, ReduceOp.SUM));
            assertThat(next.get(60, TimeUnit.SECONDS)).isEqualTo(10);
            assertThat(data[data.length - 1]).isEqualTo(2);
            Supplier<List<Thread.State>> proxies = () -> Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("jccl-proxy"))
                    .map(Thread::getState)
                    .distinct()
                    .toList();
            for (int tries = 0; tries < 6000 && !proxies.get().equals(List.of(Thread.State.WAITING)); tries++) {
                Thread.sleep(10);
            }
            assertThat(proxies.get()).containsExactly(Thread.State.WAITING);
            world.barrier();
        });
    }

    @Test
    void aPreparedCallReadsItsMemoryAnewAndRunsOneAtATime() {
        Jobs.run(2, world -> {
            long[] data = new long[1];
            Prepared sum = world.prepare().allReduce(Span.of(data), ReduceOp.SUM);
            for (int round = 0; round < 5; round++) {
                data[0] = round;
                if (world.rank() == 1) {
                    world.recv(Span.of(new int[0]), 0, 0);
                }
                Request request = sum.start();
                if (world.rank() == 0) {
                    assertThatThrownBy(sum::start).isInstanceOf(IllegalStateException.class);
                    world.send(Span.of(new int[0]), 1, 0);
                }
                request.await();
                assertThat(data[0]).isEqualTo(2L * round);
            }
            sum.close();
            assertThatThrownBy(sum::start).isInstanceOf(IllegalStateException.class);
        });
    }

    @Test
    void requestsRefuseConfinedMemory() {
        Jobs.run(1, world -> {
            try (Arena arena = Arena.ofConfined()) {
                Span span = Span.of(arena.allocate(8), DataType.INT32);
                for (Operations<?> calls : List.of(world.async(), world.prepare())) {
                    assertThatThrownBy(() -> calls.allReduce(span, ReduceOp.SUM))
                            .isInstanceOf(IllegalArgumentException.class)
                            .hasMessageContaining("Arena.ofShared()");
                }
            }
        });
    }

    @Test
    void aGroupStartsNothingIfItsBodyThrowsOrWaits() {
        Jobs.run(2, world -> {
            List<Request> requests = new ArrayList<>();
            List<Runnable> waits = List.of(
                    world::barrier,
                    () -> requests.getLast().await(),
                    () -> Request.awaitAny(requests),
                    () -> world.group(_ -> {}));
            for (Runnable wait : world.rank() == 0 ? waits : List.<Runnable>of()) {
                assertThatThrownBy(() -> world.group(calls -> {
                            requests.add(calls.barrier());
                            wait.run();
                        }))
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("may not wait");
                assertThatThrownBy(requests.getLast()::await).hasMessageContaining("never started");
            }
            assertThat(world.allReduce(1, ReduceOp.SUM)).isEqualTo(2);
        });
    }

    @Test
    void aGroupReportsFailuresInSubmissionOrder() {
        Jobs.run(1, world -> {
            Throwable thrown = catchThrowable(() -> world.group(calls -> {
                calls.recv(Span.of(new byte[1]), 0, 1);
                calls.recv(Span.of(new byte[1]), 0, 2);
                calls.send(Span.of(new byte[2]), 0, 2);
                calls.send(Span.of(new byte[2]), 0, 1);
            }));
            assertThat(thrown).hasMessageContaining("tag 1");
            assertThat(thrown.getSuppressed()[0]).hasMessageContaining("tag 2");
        });
    }

    @Test
    void splitOrdersByKeyAndChildrenOutliveTheirParent() {
        Jobs.run(6, rank -> Jobs.DEADLINE.with("host", rank % 3 == 0 ? "A" : "b"), world -> {
            int rank = world.rank();
            try (Communicator part = world.split(rank == 5 ? -1 : rank % 2, rank == 0 ? 9 : 3);
                    Communicator host = world.splitByHost()) {
                world.close();
                assertThat(part == null).isEqualTo(rank == 5);
                if (part != null) {
                    assertThat(part.allGather(rank))
                            .isEqualTo(rank % 2 == 0 ? new long[] {2, 4, 0} : new long[] {1, 3});
                }
                assertThat(host.allGather(rank)).isEqualTo(rank % 3 == 0 ? new long[] {0, 3} : new long[] {1, 2, 4, 5});
            }
        });
    }

    @Test
    void threadsUseCommunicatorsOfTheirOwnAtOnce() {
        Jobs.run(3, world -> {
            List<Future<?>> results = new ArrayList<>();
            try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
                    ExecutorService platform = Executors.newCachedThreadPool()) {
                for (int thread = 0; thread < 6; thread++) {
                    Communicator own = world.duplicate();
                    SplittableRandom random = new SplittableRandom(thread);
                    results.add((thread % 3 == 0 ? platform : virtual).submit(() -> {
                        try (own;
                                Communicator nested = own.duplicate()) {
                            for (Collective collective : Collective.values()) {
                                Case.random(collective, 3, 2000, random).check(nested);
                            }
                        }
                    }));
                }
            }
            for (Future<?> result : results) {
                result.get();
            }
        });
    }

    @Test
    void aFailingRankEndsTheOthersAndItsFailureIsThrown() {
        IOException checked = new IOException("no disk");
        assertThatThrownBy(() -> Jobs.run(3, world -> {
                    try (Communicator child = world.duplicate()) {
                        switch (world.rank()) {
                            case 0 -> child.barrier();
                            case 1 -> Thread.sleep(Duration.ofMinutes(10));
                            default -> throw checked;
                        }
                    }
                }))
                .isInstanceOf(JcclException.class)
                .cause()
                .isSameAs(checked);
    }
}
