package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.MismatchException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.memory.SpanAccess;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import io.jccl.support.Scattered;
import io.jccl.support.Serial;
import io.jccl.support.Style;
import java.lang.foreign.Arena;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spans that are not one piece. The collectives' properties cover them too. */
@Timeout(120)
class PiecesTest {
    private static Span ints(int count) {
        return Span.of(new int[count]);
    }

    private static int[] contentOf(Span span) {
        int[] content = new int[(int) span.count()];
        span.copyTo(Span.of(content));
        return content;
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void messagesGoBetweenAnyTwoLayouts(String shm) {
        Jccl.runInThreads(2, Jobs.DEADLINE.with("shm", shm), world -> {
            SplittableRandom common = new SplittableRandom(1);
            SplittableRandom own = new SplittableRandom(2 + world.rank());
            for (int round = 0; round < 150; round++) {
                DataType type = Case.pick(List.of(DataType.values()), common);
                int count = common.nextInt(1 << common.nextInt(16));
                int peer = common.nextInt(4) == 0 ? world.rank() : 1 - world.rank();
                byte[] data = Serial.data(type, count, round);
                try (Arena arena = Arena.ofShared()) {
                    Scattered sent = new Scattered(type, count, own, arena);
                    Scattered received = new Scattered(type, count, own, arena);
                    sent.fillFrom(Span.of(data));
                    Request sending =
                            world.async().send(sent.span(), peer, 0, Case.pick(List.of(SendMode.values()), own));
                    Case.pick(List.of(Style.values()), own).run(world, calls -> calls.recv(received.span(), peer, 0));
                    sending.await();
                    byte[] result = new byte[data.length];
                    received.emptyInto(Span.of(result));
                    assertThat(Arrays.mismatch(result, data))
                            .as("round %d", round)
                            .isEqualTo(-1);
                }
            }
        });
    }

    /** The array holds its own indexes, so a span's content is the set that it names. */
    @Test
    void overlapAndRepeatsAreExact() {
        Span whole = Span.of(IntStream.range(0, 120).toArray());
        SplittableRandom random = new SplittableRandom(4);
        for (int round = 0; round < 20_000; round++) {
            Span one = cut(whole, random, 2);
            Span other = cut(whole, random, 2);
            Set<Integer> named = IntStream.of(contentOf(one)).boxed().collect(Collectors.toSet());
            assertThat(SpanAccess.regionOf(one).repeats()).as("round %d", round).isEqualTo(named.size() < one.count());
            assertThat(SpanAccess.regionOf(one).overlaps(SpanAccess.regionOf(other)))
                    .as("round %d", round)
                    .isEqualTo(IntStream.of(contentOf(other)).anyMatch(named::contains));
        }
    }

    private static Span cut(Span whole, SplittableRandom random, int depth) {
        int[] shape = Case.pick(List.of(new int[] {4, 5, 6}, new int[] {10, 12}), random);
        int[] from = IntStream.of(shape).map(random::nextInt).toArray();
        Span span = switch (random.nextInt(depth == 0 ? 2 : 4)) {
            case 0 -> whole.strided(random.nextInt(40), random.nextInt(8), random.nextInt(4), random.nextInt(11));
            case 1 ->
                whole.box(
                        shape,
                        from,
                        IntStream.range(0, shape.length)
                                .map(axis -> 1 + random.nextInt(shape[axis] - from[axis]))
                                .toArray());
            case 2 -> Span.concat(cut(whole, random, depth - 1), cut(whole, random, depth - 1));
            default -> {
                Span base = cut(whole, random, depth - 1);
                yield base.strided(0, base.count() / 3, 1, 3);
            }
        };
        long skipped = random.nextBoolean() ? 0 : random.nextLong(span.count() + 1);
        return span.slice(skipped, span.count() - skipped);
    }

    @Test
    void interleavedSpansAreApartAndTwinsAreInPlace() {
        Jobs.run(2, world -> {
            int[] pairs = {1, 0, 2, 0, 3, 0};
            Span all = Span.of(pairs);
            world.allReduce(all.strided(0, 3, 1, 2), all.strided(1, 3, 1, 2), ReduceOp.SUM);
            world.allReduce(all.strided(0, 3, 1, 2), Span.of(pairs).strided(0, 3, 1, 2), ReduceOp.PROD);
            assertThat(pairs).containsExactly(1, 2, 4, 4, 9, 6);
            int[][] rows = {{0, 0}, {}, {0}};
            world.allReduce(all.strided(2, 3, 1, 0), Span.of(rows), ReduceOp.SUM);
            assertThat(rows).isDeepEqualTo(new int[][] {{8, 8}, {}, {8}});
        });
    }

    @Test
    void aStridedSpanTakesConstantSpace() {
        Span huge = Span.of(new int[] {7, 8}).strided(0, 1L << 50, 2, 0);
        assertThat(contentOf(huge.slice((1L << 50) + 1, 4))).containsExactly(8, 7, 8, 7);
        assertThat(huge.isContiguous()).isFalse();
        assertThat(ints(12).box(new int[] {3, 4}, new int[] {1, 0}, new int[] {2, 4})
                        .segment()
                        .byteSize())
                .isEqualTo(32);
    }

    @SuppressWarnings("MustBeClosedChecker") // The call that is given the arena never starts.
    static Stream<Arguments> refusals() {
        Span twice = ints(4).strided(0, 2, 2, 1);
        Span flat = ints(8);
        Map<String, Consumer<Communicator>> refusals = new LinkedHashMap<>();
        refusals.put("rows[1] is null", _ -> Span.of(new double[][] {{}, null}));
        refusals.put("parts[1] holds FLOAT32", _ -> Span.concat(ints(1), Span.of(new float[1])));
        refusals.put("parts is empty", _ -> Span.concat());
        refusals.put("does not lie within Span[8", _ -> flat.strided(1, 3, 2, 3));
        refusals.put("stride 9223372036854775807) does not lie", _ -> flat.strided(0, 3, 1, Long.MAX_VALUE));
        refusals.put("over 2^63 bytes; give fewer runs", _ -> flat.strided(0, Long.MAX_VALUE, 2, 0));
        refusals.put(
                "parts have over 2^63",
                _ -> Span.concat(flat.strided(0, 1L << 60, 1, 0), flat.strided(0, 1L << 60, 1, 0)));
        refusals.put("along axis 1", _ -> flat.box(new int[] {2, 4}, new int[] {0, 3}, new int[] {1, 2}));
        refusals.put("is not that of", _ -> flat.box(new int[] {1 << 30, 1 << 30, 1 << 30}, new int[3], new int[3]));
        refusals.put(
                "is not a whole number of INT64", _ -> flat.strided(0, 2, 3, 4).as(DataType.INT64));
        refusals.put("recv names an element twice", world -> world.allReduce(ints(4), twice, ReduceOp.SUM));
        refusals.put(
                "overlap without being in place",
                world -> world.allReduce(flat.strided(0, 2, 1, 2), flat.strided(0, 2, 1, 4), ReduceOp.SUM));
        refusals.put(
                "data is read-only",
                world -> world.recv(
                        Span.concat(flat, Span.of(IntBuffer.allocate(1).asReadOnlyBuffer())), 0, 0));
        refusals.put(
                "data is in a confined arena",
                world -> world.async()
                        .recv(Span.concat(flat, Span.of(Arena.ofConfined().allocate(4), DataType.INT32)), 0, 0));
        refusals.put("target overlaps", _ -> flat.slice(0, 4).copyTo(flat.strided(0, 4, 1, 2)));
        refusals.put("only floating types are converted", _ -> flat.copyTo(Span.of(new float[8])));
        refusals.put("via is for SUM and AVG", _ -> ReduceOp.MAX.via(DataType.FLOAT16));
        refusals.put("is for FLOAT32", world -> world.allReduce(1.0, ReduceOp.SUM.via(DataType.FLOAT16)));
        return refusals.entrySet().stream().map(entry -> Arguments.of(entry.getKey(), entry.getValue()));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void aBadArgumentIsNamed(String expected, Consumer<Communicator> mistake) {
        Jobs.run(
                1,
                world -> assertThatThrownBy(() -> mistake.accept(world))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(expected));
    }

    @Test
    void doublesAreRoundedToHalvesOnce() {
        short[] halves = new short[4];
        Span.of(new double[] {1 + 0x1p-8 + 0x1p-40, 1 + 0x1p-8, 1e300, -1e-300})
                .copyTo(Span.of(halves).as(DataType.BFLOAT16));
        assertThat(halves).containsExactly(0x3F81, 0x3F80, 0x7F80, (short) 0x8000);
        double[] back = new double[4];
        Span.of(halves).as(DataType.BFLOAT16).copyTo(Span.of(back));
        assertThat(back).containsExactly(1 + 0x1p-7, 1, Double.POSITIVE_INFINITY, -0.0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void viaIsConvertingReducingAndConvertingBack(int ranks) {
        Jobs.run(ranks, world -> {
            SplittableRandom common = new SplittableRandom(ranks);
            SplittableRandom own = new SplittableRandom(9 + world.rank());
            for (int round = 0; round < 60; round++) {
                DataType wire = common.nextBoolean() ? DataType.BFLOAT16 : DataType.FLOAT16;
                ReduceOp op = common.nextBoolean() ? ReduceOp.SUM : ReduceOp.AVG;
                int kind = round % 4;
                float[] data = new float[ranks * (1 + common.nextInt(1 << common.nextInt(16)))];
                for (int i = 0; i < data.length; i++) {
                    data[i] = own.nextInt(-4000, 4000) / 64f;
                }
                Span halves = Span.of(new short[data.length]).as(wire);
                Span.of(data).copyTo(halves);
                Span expected = reduce(world, kind, halves, halves, op);
                Span floats =
                        Span.concat(Span.of(data).slice(0, 1), Span.of(data).slice(1, data.length - 1));
                Span result = reduce(
                        world,
                        kind,
                        floats,
                        own.nextBoolean() ? floats : Span.of(new float[data.length]),
                        op.via(wire));
                float[][] both = new float[2][(int) result.count()];
                expected.copyTo(Span.of(both[0]));
                result.copyTo(Span.of(both[1]));
                assertThat(Arrays.mismatch(both[0], both[1]))
                        .as("round %d", round)
                        .isEqualTo(-1);
            }
        });
    }

    /** Returns this rank's result. */
    private static Span reduce(Communicator world, int kind, Span send, Span recv, ReduceOp op) {
        Span block = recv.block(Blocks.even(recv.count(), world.size()), world.rank());
        switch (kind) {
            case 0 -> world.allReduce(send, recv, op);
            case 1 -> world.async().scan(send, recv, op).await();
            case 2 -> world.reduce(send, recv, op, 0);
            default -> world.reduceScatter(send, block, op);
        }
        return kind == 3 ? block : recv.slice(0, kind == 2 && world.rank() > 0 ? 0 : recv.count());
    }

    @Test
    void ranksMustAgreeOnVia() {
        Jobs.run(
                2,
                world -> assertThatThrownBy(() -> world.allReduce(
                                Span.of(new float[4]),
                                world.rank() == 0 ? ReduceOp.SUM : ReduceOp.SUM.via(DataType.BFLOAT16)))
                        .isInstanceOf(MismatchException.class)
                        .hasMessageContainingAll("(4 FLOAT32, SUM)", "(4 FLOAT32, SUM via BFLOAT16)"));
    }
}
