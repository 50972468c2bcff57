package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import io.jccl.support.Serial;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The average of integers is exact, although their sum does not fit their type. */
@Tag("slow")
class IntegerMeansTest {
    private static final List<DataType> INTEGERS = Stream.of(DataType.values())
            .filter(type -> !Serial.isFloating(type))
            .toList();

    @Test
    void theMeanOfEqualValuesIsThatValue() {
        Jobs.run(2, world -> {
            byte[] bytes = {100};
            int[] ints = {1_500_000_000};
            world.allReduce(Span.of(bytes), ReduceOp.AVG);
            world.allReduce(Span.of(ints), ReduceOp.AVG);
            assertThat(bytes).containsExactly(100);
            assertThat(ints).containsExactly(1_500_000_000);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4})
    void everyCombinationOfExtremesIsExact(int ranks) {
        Jobs.run(ranks, world -> {
            for (DataType type : INTEGERS) {
                List<byte[]> inputs = IntStream.range(0, ranks)
                        .mapToObj(rank -> extremes(type, rank, ranks))
                        .toList();
                byte[] data = inputs.get(world.rank()).clone();
                world.allReduce(Span.of(data).as(type), ReduceOp.AVG);
                assertThat(data).as(type.name()).isEqualTo(Serial.reduce(type, ReduceOp.AVG, inputs));
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"ALL_REDUCE", "REDUCE", "SCAN", "EXCLUSIVE_SCAN", "REDUCE_SCATTER"})
    void everyAlgorithmIsExact(Collective collective) {
        for (Algorithm algorithm : Catalog.of(collective)) {
            for (int ranks : List.of(2, 3, 5)) {
                Config config = Jobs.DEADLINE
                        .with("algorithm", algorithm.name())
                        .with("chunk", ranks == 3 ? "auto" : "72")
                        .with("reproducible", ranks == 3 ? "on" : "off");
                Jobs.run(ranks, rank -> config.with("host", "h" + (ranks == 3 ? 0 : rank % 2)), world -> {
                    SplittableRandom random = new SplittableRandom(ranks);
                    for (DataType type : INTEGERS) {
                        for (int count : List.of(1, ranks == 3 ? 2500 : 45)) {
                            boolean varies = collective.hasBlocks() && random.nextBoolean();
                            new Case(
                                            collective,
                                            varies,
                                            type,
                                            ReduceOp.AVG,
                                            count,
                                            random.nextInt(ranks),
                                            random.nextLong())
                                    .check(world);
                        }
                    }
                });
            }
        }
    }

    /** Over all ranks, element i takes the i-th combination of the values at which sums and rounding go wrong. */
    private static byte[] extremes(DataType type, int rank, int ranks) {
        long top = 1L << (Byte.SIZE * type.byteSize() - 1);
        long[] values = {top, top + 1, top - 1, -1, -2, 0, 1};
        byte[] bytes = new byte[Math.powExact(values.length, ranks) * type.byteSize()];
        for (int at = 0; at < bytes.length; at++) {
            long value = values[at / type.byteSize() / Math.powExact(values.length, rank) % values.length];
            bytes[at] = (byte) (value >> (Byte.SIZE * (at % type.byteSize())));
        }
        return bytes;
    }
}
