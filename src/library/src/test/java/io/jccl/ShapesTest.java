package io.jccl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.schedule.Collective;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import io.jccl.support.Memory;
import io.jccl.support.Serial;
import io.jccl.support.Style;
import java.lang.foreign.Arena;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Layouts, short forms and the checks on arguments. */
@Tag("slow")
class ShapesTest {
    @ParameterizedTest
    @EnumSource(Collective.class)
    void everyKindOfMemoryWorksInAndOutOfPlace(Collective collective) {
        for (int ranks : List.of(1, 3, 6)) {
            Jobs.run(ranks, rank -> Jobs.DEADLINE.with("host", "h" + rank / 2), world -> {
                SplittableRandom random = new SplittableRandom(ranks);
                for (Memory memory : Memory.values()) {
                    for (int variant = 0; variant < 4; variant++) {
                        Case call = new Case(
                                collective,
                                collective.hasBlocks() && variant > 1,
                                DataType.FLOAT64,
                                ReduceOp.SUM,
                                variant == 1 ? 20_000 : 4,
                                random.nextInt(ranks),
                                2L * random.nextInt());
                        call.check(
                                world,
                                memory,
                                memory == Memory.CONFINED_ARENA ? Style.GROUPED : Style.values()[variant],
                                variant % 2 == 1);
                    }
                }
            });
        }
    }

    @Test
    void aSparseAllToAllLeavesNothingBehindForADenseOne() {
        Jobs.run(5, world -> {
            for (IntBinaryOperator count : List.<IntBinaryOperator>of(
                    (from, to) -> from == 2 || to == 2 ? 0 : (from + 2 * to) % 3 / 2, (_, _) -> 2)) {
                Blocks sent = Blocks.packed(IntStream.range(0, 5)
                        .map(to -> count.applyAsInt(world.rank(), to))
                        .toArray());
                Blocks received = Blocks.packed(IntStream.range(0, 5)
                        .map(from -> count.applyAsInt(from, world.rank()))
                        .toArray());
                int[] send = new int[(int) sent.total()];
                Arrays.fill(send, world.rank());
                int[] recv = new int[(int) received.total()];
                world.allToAllV(Span.of(send), sent, Span.of(recv), received);
                assertThat(recv)
                        .isEqualTo(IntStream.range(0, 5)
                                .flatMap(from -> IntStream.generate(() -> from).limit(received.count(from)))
                                .toArray());
            }
        });
    }

    @Test
    void shortForms() {
        Jobs.run(3, world -> {
            int rank = world.rank();
            IntFunction<byte[]> word = from -> "x".repeat(from * 70_000).getBytes(UTF_8);
            byte[][] words = {word.apply(0), word.apply(1), word.apply(2)};
            assertThat(world.allReduce(rank + 1, ReduceOp.PROD)).isEqualTo(6);
            assertThat(world.allReduce(rank / 2.0, ReduceOp.AVG)).isEqualTo(0.5);
            assertThat(Stream.of(ReduceOp.AND, ReduceOp.OR, ReduceOp.XOR).map(op -> world.allReduce(rank > 0, op)))
                    .containsExactly(false, true, false);
            assertThat(world.allGather(rank * 2L)).containsExactly(0, 2, 4);
            assertThat(world.allToAll(new long[] {rank, 10 + rank, 20 + rank}))
                    .containsExactly(10L * rank, 10L * rank + 1, 10L * rank + 2);
            assertThat(world.broadcastBytes(rank == 1 ? words[1] : null, 1)).isEqualTo(words[1]);
            assertThat(Arrays.deepEquals(world.allGatherBytes(words[rank]), words))
                    .isTrue();
            assertThat(Arrays.deepEquals(world.gatherBytes(words[rank], 2), rank == 2 ? words : null))
                    .isTrue();
            byte[][] own = {words[rank], words[rank], words[rank]};
            assertThat(Arrays.deepEquals(world.allToAllBytes(own), words)).isTrue();
        });
    }

    @Test
    void aBadArgumentIsRefusedAndBreaksNothing() {
        Jobs.run(2, world -> {
            Span ints = Span.of(new int[8]);
            Span other = Span.of(new int[8]);
            Span readOnly = Span.of(IntBuffer.allocate(8).asReadOnlyBuffer());
            Span closed;
            try (Arena arena = Arena.ofShared()) {
                closed = Span.of(arena.allocate(32), DataType.INT32);
            }
            Blocks clashing = Blocks.at(new int[] {2, 2}, new int[] {1, 0});
            Map<Runnable, String> mistakes = new LinkedHashMap<>();
            mistakes.put(() -> world.allReduce(ints, other.slice(0, 4), ReduceOp.SUM), "must have as many");
            mistakes.put(() -> world.allReduce(ints, other.as(DataType.FLOAT32), ReduceOp.SUM), "one type");
            mistakes.put(() -> world.allReduce(ints.slice(0, 4), ints.slice(1, 4), ReduceOp.SUM), "overlap");
            mistakes.put(
                    () -> world.allReduce(
                            Span.of(ints.segment().asReadOnly(), DataType.INT32).slice(0, 4),
                            ints.slice(1, 4),
                            ReduceOp.SUM),
                    "overlap");
            mistakes.put(() -> world.allGather(ints.slice(4L * (1 - world.rank()), 4), ints), "overlap");
            mistakes.put(() -> world.allReduce(ints.as(DataType.FLOAT32), ReduceOp.XOR), "for integers");
            mistakes.put(() -> world.allReduce(ints.slice(0, 3), Serial.COMPOSE), "multiple of 2");
            mistakes.put(() -> world.allReduce(ints.as(DataType.INT64), Serial.COMPOSE), "made for INT32");
            mistakes.put(() -> world.allReduce(ints, null), "ReduceOp.of");
            mistakes.put(() -> world.allReduce(readOnly, ReduceOp.SUM), "read-only");
            mistakes.put(() -> world.allReduce(closed, ReduceOp.SUM), "closed");
            mistakes.put(() -> world.allReduce(1L, ReduceOp.AVG), "double");
            mistakes.put(() -> world.allReduce(true, ReduceOp.SUM), "AND, OR or XOR");
            mistakes.put(() -> world.broadcast(ints, 2), "from 0 to 1");
            mistakes.put(() -> world.gather(ints, null, world.rank()), "recv is null");
            mistakes.put(() -> world.allToAll(ints.slice(0, 3), other.slice(0, 3)), "multiple of 2");
            mistakes.put(() -> world.allGatherV(ints.slice(0, 2), other, clashing), "overlap");
            mistakes.put(() -> world.allGatherV(ints.slice(0, 5), other, Blocks.packed(5, 5)), "beyond the end");
            mistakes.put(() -> world.allGatherV(ints.slice(0, 1), other, Blocks.packed(2, 2)), "make them equal");
            mistakes.put(
                    () -> world.allToAllV(
                            ints, Blocks.packed(2, 2), ints, Blocks.at(new int[] {2, 2}, new int[] {4, 6})),
                    "must be equal");
            mistakes.put(() -> world.send(ints, Communicator.ANY_SOURCE, 0), "from 0 to 1");
            mistakes.put(() -> world.send(ints, 0, Communicator.ANY_TAG), "maxTag");
            mistakes.forEach((mistake, hint) -> assertThatThrownBy(mistake::run)
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(hint));

            world.broadcast(world.rank() == 0 ? readOnly : ints, 0);
            assertThat(world.allReduce(1, ReduceOp.SUM)).isEqualTo(2);
            world.close();
            assertThatThrownBy(world::barrier).isInstanceOf(IllegalStateException.class);
        });
    }
}
