package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CombineIntoTest {
    private static final int COUNT = 2501;

    @ParameterizedTest
    @EnumSource(DataType.class)
    void givesWhatAnAllReduceOfTheRowsGives(DataType type) {
        boolean floating = type.name().contains("FLOAT");
        List<ReduceOp> ops =
                new ArrayList<>(List.of(ReduceOp.SUM, ReduceOp.PROD, ReduceOp.MIN, ReduceOp.MAX, ReduceOp.AVG));
        ops.addAll(floating ? List.of() : List.of(ReduceOp.AND, ReduceOp.OR, ReduceOp.XOR));
        int rowBytes = COUNT * type.byteSize();
        for (int ranks : new int[] {2, 4}) {
            Random random = new Random(ranks);
            byte[] bytes = new byte[ranks * rowBytes];
            Span all = Span.of(bytes).as(type);
            if (floating) {
                // Sums and products of these are exact in any order, but not in 16 bits.
                Span.of(random.ints(all.count(), 1, 60).asDoubleStream().toArray())
                        .copyTo(all);
            } else {
                random.nextBytes(bytes);
            }
            Jobs.run(ranks, world -> {
                for (ReduceOp op : ops) {
                    byte[] expected = new byte[rowBytes];
                    world.allReduce(
                            all.slice((long) world.rank() * COUNT, COUNT),
                            Span.of(expected).as(type),
                            op);
                    byte[] target = Arrays.copyOf(bytes, rowBytes);
                    all.slice(COUNT, all.count() - COUNT)
                            .combineInto(Span.of(target).as(type), op);
                    assertThat(target).as("%s", op).isEqualTo(expected);
                }
            });
        }
    }

    @Test
    void refusesWhatDoesNotFit() {
        Span four = Span.of(new int[4]);
        assertThatThrownBy(() -> four.combineInto(Span.of(new int[3]), ReduceOp.SUM))
                .hasMessageContaining("whole rows");
        assertThatThrownBy(() -> four.combineInto(Span.of(new float[4]), ReduceOp.SUM))
                .hasMessageContaining("its type");
        assertThatThrownBy(() -> four.combineInto(four.slice(0, 2), ReduceOp.SUM))
                .hasMessageContaining("overlaps");
        ReduceOp throwing = ReduceOp.of(DataType.INT32, 1, (_, _) -> {
            throw new ArithmeticException("no");
        });
        assertThatThrownBy(() -> four.combineInto(Span.of(new int[4]), throwing))
                .isInstanceOf(JcclException.class)
                .hasCauseInstanceOf(ArithmeticException.class);
    }
}
