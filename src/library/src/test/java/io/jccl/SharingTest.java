package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.Counter;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Received;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Values;
import io.jccl.internal.comm.JcclCommunicator;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What ranks have in common: memory on a host, and counters. */
@Timeout(60)
class SharingTest {
    private static IntFunction<Config> onHosts(int hosts) {
        return rank -> Jobs.DEADLINE.with("host", "host" + rank % hosts);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void ranksOfAHostSeeOneMemory(int hosts) {
        Jobs.run(5, onHosts(hosts), world -> {
            int host = world.rank() % hosts;
            try (Arena arena = Arena.ofShared()) {
                MemorySegment table =
                        world.allocateShared(arena, DataType.INT32, 5 + host).segment();
                table.setAtIndex(ValueLayout.JAVA_INT, world.rank(), 100 + world.rank());
                world.barrier();
                int[] expected = IntStream.range(0, 5 + host)
                        .map(rank -> rank < 5 && rank % hosts == host ? 100 + rank : 0)
                        .toArray();
                assertThat(table.toArray(ValueLayout.JAVA_INT)).isEqualTo(expected);
            }
        });
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // The ranks close it at different times.
    void theMemoryOutlivesTheRankThatMadeIt() {
        Jobs.run(2, world -> {
            Arena arena = Arena.ofConfined();
            MemorySegment table =
                    world.allocateShared(arena, DataType.INT8, 1 << 20).segment();
            if (world.rank() == 0) {
                table.fill((byte) 7);
                arena.close();
            }
            world.barrier();
            if (world.rank() == 1) {
                assertThat(table.toArray(ValueLayout.JAVA_BYTE)).containsOnly(7);
                arena.close();
            }
            assertThat(world.allocateShared(Arena.ofAuto(), DataType.INT8, 0).count())
                    .isZero();
        });
    }

    @Test
    void everyRankIsToldWhyMemoryCannotBeShared() {
        Jobs.run(4, onHosts(2), world -> {
            Arena arena = Arena.ofAuto();
            assertThatThrownBy(() -> world.allocateShared(arena, DataType.INT8, world.rank() == 3 ? 9 : 8))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("rank 1 asks for 8 INT8 and rank 3 for 9 INT8");
            assertThatThrownBy(() -> world.allocateShared(world.rank() == 2 ? null : arena, DataType.INT8, 8))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("rank 2: arena is null");
            assertThatThrownBy(() -> world.allocateShared(arena, DataType.INT8, world.rank() % 2 == 0 ? 8 : 1L << 50))
                    .isInstanceOf(JcclException.class)
                    .hasMessageContaining("rank 1: /dev/shm has no room");
            assertThat(world.allReduce(1, ReduceOp.SUM)).isEqualTo(4);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aCounterGivesEachNumberOnceOverRanksAndThreads(int hosts) {
        Set<Long> taken = ConcurrentHashMap.newKeySet();
        Jobs.run(3, onHosts(hosts), world -> {
            try (Counter counter = world.counter(-5)) {
                Runnable take = () -> IntStream.range(0, 100).forEach(_ -> taken.add(counter.getAndAdd(2)));
                Jobs.together(take, take, take);
            }
        });
        assertThat(taken)
                .isEqualTo(LongStream.range(0, 900).mapToObj(i -> 2 * i - 5).collect(Collectors.toSet()));
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, true", "2, false"})
    void aCounterIsAnsweredWhileRankZeroIsAwayAndAfterItHasFinished(int hosts, boolean closes) {
        CountDownLatch answered = new CountDownLatch(1);
        CountDownLatch finished = new CountDownLatch(1);
        Jobs.run(2, rank -> onHosts(hosts).apply(rank).with("timeout", "1s"), world -> {
            Counter counter = world.counter(10);
            if (world.rank() == 0) {
                answered.await();
            } else {
                // An idle counter is not a wait that can time out.
                Thread.sleep(closes && hosts == 2 ? 1500 : 0);
                assertThat(counter.getAndAdd(1)).isEqualTo(10);
                answered.countDown();
                finished.await();
                Thread.sleep(100);
                assertThat(counter.getAndAdd(1)).isEqualTo(11);
            }
            if (closes) {
                counter.close();
                assertThatThrownBy(() -> counter.getAndAdd(1)).hasMessageContaining("this counter is closed");
            }
            finished.countDown();
        });
    }

    @Test
    void closedCountersAreFreed() {
        Jobs.run(2, onHosts(2), world -> {
            for (int i = 0; i < 100; i++) {
                try (Counter counter = world.counter(i)) {
                    assertThat(world.allReduce(counter.getAndAdd(1), ReduceOp.SUM))
                            .isEqualTo(2 * i + 1);
                }
            }
            assertThat(((JcclCommunicator) world).state().shared().network().engines())
                    .hasSizeLessThan(50);
        });
    }

    @Test
    void ranksMustAgreeOnACountersValue() {
        Jobs.run(
                2,
                world -> assertThatThrownBy(() -> world.counter(world.rank()))
                        .hasMessageContaining("initial values from 0 to 1"));
    }

    @Test
    void aMasterLearnsWhoSentEachValue() {
        Jobs.run(3, world -> {
            Values<int[]> values = world.values(Codec.INTS);
            if (world.rank() == 0) {
                for (int i = 0; i < 2; i++) {
                    Received<int[]> received = values.recvFrom(Communicator.ANY_SOURCE, Communicator.ANY_TAG);
                    assertThat(received.value()).hasSize(100_000).containsOnly(received.source());
                    assertThat(received.tag()).isEqualTo(10 * received.source());
                }
            } else {
                int[] value = IntStream.generate(world::rank).limit(100_000).toArray();
                Request sent = values.sendAsync(value, 0, 10 * world.rank());
                Arrays.fill(value, -1);
                sent.await();
            }
            assertThat(values.recvFrom(Communicator.NO_RANK, 0).value()).isNull();
            assertThat(world.broadcast(world.rank() == 1, 1)).isTrue();
            assertThat(world.allGather(world.rank() + 0.5)).containsExactly(0.5, 1.5, 2.5);
        });
    }

    @Test
    void bytesThatAreSentAsyncMayChangeAtOnce() {
        Jobs.run(1, world -> {
            byte[] value = new byte[100_000];
            Request sent = world.values(Codec.BYTES).sendAsync(value, 0, 0);
            Arrays.fill(value, (byte) 1);
            assertThat(world.values(Codec.BYTES).recv(0, 0)).containsOnly(0);
            sent.await();
        });
    }
}
