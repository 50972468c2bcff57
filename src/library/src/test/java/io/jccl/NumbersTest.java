package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.RankBody;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import io.jccl.support.Serial;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Reductions that other libraries got wrong, each under every algorithm. */
@Tag("slow")
class NumbersTest {
    private static final Config REPRODUCIBLE = Jobs.DEADLINE.with("reproducible", "on");

    private static void allReduces(int ranks, RankBody body) {
        Jobs.runEachAlgorithm(Collective.ALL_REDUCE, ranks, Jobs.DEADLINE, body);
    }

    @Test
    void integersWrapAndUnsignedOnesCompareAsUnsigned() {
        allReduces(2, world -> {
            for (int count = 1; count <= 130; count++) {
                short[] shorts = new short[count];
                Arrays.fill(shorts, (short) 16384);
                world.allReduce(Span.of(shorts), ReduceOp.SUM);
                assertThat(shorts).containsOnly(Short.MIN_VALUE);
                long[] longs = new long[count];
                Arrays.fill(longs, -world.rank());
                world.allReduce(Span.of(longs).as(DataType.UINT64), ReduceOp.MIN);
                assertThat(longs).containsOnly(0);
            }
        });
    }

    @Test
    void everyRankGetsTheSameBits() {
        for (Config config : List.of(Jobs.DEADLINE, REPRODUCIBLE)) {
            Jobs.runEachAlgorithm(Collective.ALL_REDUCE, 4, config, world -> {
                float[] data = new float[37];
                Arrays.fill(data, new float[] {1e8f, 1, -1e8f, 1}[world.rank()]);
                world.allReduce(Span.of(data), ReduceOp.SUM);
                assertThat(world.allGather(Arrays.hashCode(data))).containsOnly(Arrays.hashCode(data));
                if (config.equals(REPRODUCIBLE)) {
                    assertThat(data).containsOnly(1);
                }
            });
        }
    }

    @Test
    void nanWinsWhereverItSitsAndMinusZeroIsBelowZero() {
        allReduces(4, world -> {
            for (DataType type : List.of(DataType.FLOAT32, DataType.FLOAT16)) {
                float[] data = new float[200];
                short[] halves = new short[data.length];
                for (int i = 0; i < data.length; i++) {
                    data[i] = i % 4 != world.rank() ? (i < 100 ? world.rank() : 0) : i < 100 ? Float.NaN : -0f;
                    halves[i] = Float.floatToFloat16(data[i]);
                }
                world.allReduce(
                        type == DataType.FLOAT32
                                ? Span.of(data)
                                : Span.of(halves).as(type),
                        ReduceOp.MIN);
                for (int i = 0; i < data.length; i++) {
                    float least = type == DataType.FLOAT32 ? data[i] : Float.float16ToFloat(halves[i]);
                    assertThat(Float.floatToIntBits(least)).isEqualTo(Float.floatToIntBits(i < 100 ? Float.NaN : -0f));
                }
            }
        });
    }

    @Test
    void halvesAccumulateInFloats() {
        allReduces(5, world -> {
            short[] data = {Serial.toBrainFloat(world.rank() == 0 ? 256 : 1)};
            world.allReduce(Span.of(data).as(DataType.BFLOAT16), ReduceOp.SUM);
            assertThat(data).containsExactly(Serial.toBrainFloat(260));
            data[0] = Float.floatToFloat16(60000);
            world.allReduce(Span.of(data).as(DataType.FLOAT16), ReduceOp.AVG);
            assertThat(Float.float16ToFloat(data[0])).isEqualTo(60000);
        });
    }

    @ParameterizedTest
    @EnumSource(
            value = Collective.class,
            names = {"ALL_REDUCE", "REDUCE", "SCAN", "EXCLUSIVE_SCAN", "REDUCE_SCATTER"})
    void averagesAndOrderedOpsHoldInEveryReducingCollective(Collective collective) {
        for (int ranks : List.of(1, 2, 3, 5)) {
            Jobs.runEachAlgorithm(collective, ranks, Jobs.DEADLINE.with("chunk", "64"), world -> {
                for (int root = 0; root < ranks; root++) {
                    new Case(collective, false, DataType.FLOAT32, ReduceOp.AVG, 15 + root, root, root).check(world);
                    new Case(collective, false, DataType.INT32, Serial.COMPOSE, 50, root, root).check(world);
                }
            });
        }
    }

    @Test
    void aCombinerSeesOnlyWholeAlignedRecordsAndOnlyDuringItsCall() {
        AtomicReference<MemorySegment> kept = new AtomicReference<>();
        ReduceOp op = ReduceOp.of(DataType.INT8, 12, (left, right) -> {
            assertThat(List.of(left.byteSize() % 12, right.byteSize())).containsExactly(0L, left.byteSize());
            for (long at = 0; at < left.byteSize(); at += 12) {
                assertThat(left.get(ValueLayout.JAVA_BYTE, at) == 1 && right.get(ValueLayout.JAVA_BYTE, at) == 1)
                        .isTrue();
                left.set(ValueLayout.JAVA_BYTE, at + 11, (byte)
                        (left.get(ValueLayout.JAVA_BYTE, at + 11) + right.get(ValueLayout.JAVA_BYTE, at + 11)));
            }
            kept.set(left);
        });
        allReduces(3, world -> {
            byte[] data = new byte[1_200_000];
            for (int at = 0; at < data.length; at += 12) {
                data[at] = 1;
                data[at + 11] = 2;
            }
            world.allReduce(Span.of(data), op.asCommutative());
            assertThat(IntStream.range(0, 100_000)
                            .filter(record -> data[12 * record + 11] != 6)
                            .count())
                    .isZero();
        });
        assertThat(kept.get().scope().isAlive()).isFalse();
    }

    @Test
    void aRecordMayBeLargerThanAChunk() {
        ReduceOp first = ReduceOp.of(
                DataType.INT64,
                100_000,
                (left, _) -> assertThat(left.byteSize() % 800_000).isZero());
        allReduces(3, world -> {
            long[] data = new long[400_000];
            Arrays.fill(data, world.rank() + 7);
            world.allReduce(Span.of(data), first);
            assertThat(Arrays.stream(data).distinct()).containsExactly(7L);
        });
    }

    @ParameterizedTest
    @CsvSource({"1000,1,1", "1000000,1,2", "1000000,4,3"})
    void reproducibleGivesTheSerialLoopsBits(int count, String channels, int hosts) {
        int ranks = 5;
        float[][] inputs = new float[ranks][count];
        float[] serial = new float[count];
        for (int rank = 0; rank < ranks; rank++) {
            SplittableRandom random = new SplittableRandom(rank);
            for (int i = 0; i < count; i++) {
                inputs[rank][i] = (float) random.nextGaussian();
                serial[i] = rank == 0 ? inputs[0][i] : serial[i] + inputs[rank][i];
            }
        }
        Config config = REPRODUCIBLE.with("channels", channels).with("algorithm", hosts == 2 ? "tree" : "auto");
        Jobs.run(ranks, rank -> config.with("host", "h" + rank % hosts), world -> {
            Span input = Span.of(inputs[world.rank()]);
            float[][] sums = new float[3][count];
            world.allReduce(input, Span.of(sums[0]), ReduceOp.SUM);
            world.reduce(input, Span.of(sums[1]), ReduceOp.SUM, 1);
            world.broadcast(Span.of(sums[1]), 1);
            world.scan(input, Span.of(sums[2]), ReduceOp.SUM);
            world.broadcast(Span.of(sums[2]), ranks - 1);
            float[] block = new float[count / ranks];
            world.reduceScatter(input, Span.of(block), ReduceOp.SUM);
            assertThat(Arrays.stream(sums).map(sum -> Arrays.mismatch(sum, serial)))
                    .containsOnly(-1);
            assertThat(Arrays.mismatch(
                            block,
                            0,
                            block.length,
                            serial,
                            world.rank() * block.length,
                            (world.rank() + 1) * block.length))
                    .isEqualTo(-1);
        });
    }

    @Test
    void workersChangeNoBits() {
        Set<Integer> results = ConcurrentHashMap.newKeySet();
        for (String workers : List.of("1", "2", "4")) {
            Jccl.runInThreads(
                    3, Jobs.DEADLINE.with("channels", "4").with("chunk", "4K").with("workers", workers), world -> {
                        double[] data = new SplittableRandom(world.rank())
                                .doubles(100_000)
                                .toArray();
                        world.allReduce(Span.of(data), ReduceOp.SUM);
                        results.add(Arrays.hashCode(data));
                    });
        }
        assertThat(results).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"1,1", "3,3"})
    void channelsRunOnAsManyThreadsAsThereAreWorkers(String workers, int threadsForEachRank) {
        Jccl.runInThreads(
                2, Jobs.DEADLINE.with("channels", "3").with("chunk", "1K").with("workers", workers), world -> {
                    Set<Thread> threads = ConcurrentHashMap.newKeySet();
                    world.allReduce(
                            Span.of(new int[1_000_000]),
                            ReduceOp.of(DataType.INT32, 1, (_, _) -> threads.add(Thread.currentThread())));
                    assertThat(threads).hasSizeBetween(Math.min(2, threadsForEachRank), threadsForEachRank);
                });
    }
}
