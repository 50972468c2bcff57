package io.jccl.internal.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.internal.memory.Region;
import io.jccl.support.Serial;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class KernelTest {
    private static final long[] EDGES = {
        0,
        -1,
        1,
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        0x7FF0000000000000L,
        0xFFF0000000000000L,
        0x7FF8000000000123L,
        0x7F800000FF800000L,
        0x7FC00001FFC00002L,
        0x8000000080000000L,
        0x8000400080004000L,
        0x7F7FFFFF00000001L,
        0x7C00FC007E017F81L,
        0x7BFF7F7F00010002L
    };

    /** Over two tiles, and a whole number of vectors. */
    private static final int BYTES = 2 * Tiles.BYTES + 192;

    private final Tiles tiles = new Tiles();

    private static byte[] expected(DataType type, ReduceOp op, Region... operands) {
        return Serial.reduce(
                type, op, Stream.of(operands).map(KernelTest::bytesOf).toList());
    }

    private static byte[] bytesOf(Region region) {
        return region.segment().toArray(ValueLayout.JAVA_BYTE);
    }

    @ParameterizedTest
    @EnumSource(DataType.class)
    void loopsWordsAndVectorsMatchTheReferenceBitForBit(DataType type) {
        assertThat(Vectors.obstacle()).isNull();
        Region left = operand(BYTES, 1);
        Region right = operand(BYTES, 2);
        for (ReduceOp op : Serial.opsFor(type)) {
            Kernel kernel = Kernel.of(type, Operator.forType(op, type).kind());
            int divisor = op.equals(ReduceOp.AVG) ? 2 : 1;
            Map<String, Consumer<Region>> ways = new TreeMap<>();
            ways.put("loops", result -> kernel.combinePlainly(tiles, left, 0, right, 0, result, 0, BYTES, divisor));
            ways.put("words", result -> {
                for (int at = 0; at < BYTES; at += Long.BYTES) {
                    result.putWord(at, Words.combine(type, kernel.kind, left.getWord(at), right.getWord(at), divisor));
                }
            });
            if (type != DataType.FLOAT16 && (divisor == 1 || Serial.isFloating(type))) {
                VectorKernel vector = Specialiser.vectorKernelFor(type, kernel.kind);
                ways.put(
                        "vectors",
                        result -> assertThat(vector.combine(
                                        left.address(0), right.address(0), result.address(0), BYTES, divisor))
                                .isEqualTo(BYTES));
            }
            ways.forEach((name, way) -> {
                Region result = operand(BYTES, 3);
                // Often enough for the JIT to compile it, as compiled code may treat NaN differently.
                for (int round = 0; round < (Serial.isFloating(type) ? 1000 : 1); round++) {
                    way.accept(result);
                }
                assertThat(bytesOf(result)).as("%s by %s", op, name).isEqualTo(expected(type, op, left, right));
            });
        }
    }

    /** Ways in which an operand can lie. Each is a slice, with bytes around it that must stay as they are. */
    private enum Lying {
        NATIVE,
        MISALIGNED,
        OWN_ARRAY,
        ARRAY_OF_BYTES,
        ARRAY_OF_INTS;

        MemorySegment whole(DataType type, int bytes) {
            return switch (this) {
                case NATIVE -> Arena.ofAuto().allocate(bytes, Long.BYTES);
                case MISALIGNED ->
                    Arena.ofAuto().allocate(bytes + 1, Long.BYTES).asSlice(1);
                case OWN_ARRAY -> Types.newArray(type, bytes / type.byteSize());
                case ARRAY_OF_INTS -> MemorySegment.ofArray(new int[bytes / Integer.BYTES]);
                case ARRAY_OF_BYTES -> MemorySegment.ofArray(new byte[bytes]);
            };
        }
    }

    @ParameterizedTest
    @EnumSource(DataType.class)
    void operandsMayLieAnywhereAndTheTargetMayBeEither(DataType type) {
        checkEveryWayToLie(type, ReduceOp.SUM, Operator.Kind.SUM);
        checkEveryWayToLie(type, ReduceOp.MAX, Operator.Kind.MAX);
    }

    private void checkEveryWayToLie(DataType type, ReduceOp op, Operator.Kind kind) {
        int bytes = BYTES - type.byteSize();
        int gap = 8;
        Region[] inputs = {operand(BYTES, 1).slice(0, bytes), operand(BYTES, 2).slice(0, bytes)};
        byte[] expected = new byte[BYTES + 2 * gap];
        System.arraycopy(expected(type, op, inputs), 0, expected, gap, bytes);
        Lying[] ways = Lying.values();
        for (int choice = 0; choice < ways.length * ways.length * ways.length; choice++) {
            for (int target = 0; target < 3; target++) {
                MemorySegment[] whole = new MemorySegment[3];
                Region[] regions = new Region[3];
                for (int i = 0, rest = choice; i < 3; i++, rest /= ways.length) {
                    whole[i] = ways[rest % ways.length].whole(type, expected.length);
                    MemorySegment slice = whole[i].asSlice(gap / 2);
                    if (i < 2) {
                        whole[i].asSlice(gap).copyFrom(inputs[i].segment());
                    }
                    regions[i] = Region.of(i == 0 && target == 1 ? slice.asReadOnly() : slice);
                }
                Kernel.of(type, kind)
                        .combine(tiles, regions[0], gap / 2, regions[1], gap / 2, regions[target], gap / 2, bytes, 1);
                assertThat(whole[target].toArray(ValueLayout.JAVA_BYTE))
                        .as("%s, choice %d, target %d", op, choice, target)
                        .isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INT8", "UINT8"})
    void everyTwoBytesCompareRightInEveryLaneOfAnInt(DataType type) {
        int pairs = 1 << 16;
        for (int lane = 0; lane < Integer.BYTES; lane++) {
            byte[] firsts = new byte[lane + pairs];
            byte[] seconds = new byte[lane + pairs];
            for (int pair = 0; pair < pairs; pair++) {
                firsts[lane + pair] = (byte) pair;
                seconds[lane + pair] = (byte) (pair >> Byte.SIZE);
            }
            Region left = Region.of(MemorySegment.ofArray(firsts));
            Region right = Region.of(MemorySegment.ofArray(seconds));
            Region result = Region.of(MemorySegment.ofArray(new byte[firsts.length]));
            for (ReduceOp op : new ReduceOp[] {ReduceOp.MIN, ReduceOp.MAX}) {
                Kernel.of(type, Operator.forType(op, type).kind())
                        .combine(tiles, left, 0, right, 0, result, 0, firsts.length, 1);
                assertThat(bytesOf(result)).as("%s from lane %d", op, lane).isEqualTo(expected(type, op, left, right));
            }
        }
    }

    @Test
    void aNanIsFoundAtEveryPlaceOfEveryCount() {
        for (int count = 1; count <= 20; count++) {
            assertThat(Nans.mayBeIn(new float[count + 1], 1, count)).isFalse();
            for (int place = 1; place <= count; place++) {
                float[] floats = new float[count + 1];
                double[] doubles = new double[count + 1];
                floats[place] = Float.NaN;
                doubles[place] = Double.NaN;
                assertThat(Nans.mayBeIn(floats, 1, count) && Nans.mayBeIn(doubles, 1, count))
                        .as("%d of %d", place, count)
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT16", "BFLOAT16"})
    void halvesAccumulateInFloatsAndRoundOnce(DataType type) {
        Region[] inputs = {operand(BYTES, 1), operand(BYTES, 2), operand(BYTES, 3)};
        Region partial = operand(2 * BYTES, 4);
        Region result = operand(BYTES, 5);
        Kernel kernel = Kernel.of(type, Operator.Kind.AVG);
        kernel.accumulate(tiles, Kernel.WIDE_TARGET, inputs[0], 0, inputs[1], 0, partial, 0, BYTES, 1);
        kernel.accumulate(tiles, Kernel.WIDE_LEFT, partial, 0, inputs[2], 0, result, 0, BYTES, 3);
        assertThat(bytesOf(result)).isEqualTo(expected(type, ReduceOp.AVG, inputs));
    }

    @Test
    void aWarmedUpVectorKernelTakesOverFromTheLoops() {
        Kernel kernel = new Kernel(DataType.FLOAT64, Operator.Kind.MIN);
        long data = operand(BYTES, 1).address(0);
        assertThat(kernel.vectors.combine(data, data, data, BYTES, 1)).isZero();
        assertThat(kernel.warmUpVectors()).isTrue();
        assertThat(kernel.vectors.combine(data, data, data, BYTES, 1)).isEqualTo(BYTES);
    }

    @Test
    void brainFloatsRoundToNearestEven() {
        SplittableRandom random = new SplittableRandom(3);
        float[] values = new float[20_000];
        for (int i = 0; i < values.length; i++) {
            values[i] = Float.intBitsToFloat(i % 2 == 0 ? random.nextInt() : random.nextInt() << 15);
        }
        short[] rounded = new short[values.length];
        Halves.convert(
                tiles,
                DataType.FLOAT32,
                Region.of(MemorySegment.ofArray(values)),
                0,
                DataType.BFLOAT16,
                Region.of(MemorySegment.ofArray(rounded)),
                0,
                values.length);
        for (int i = 0; i < values.length; i++) {
            assertThat(rounded[i]).as("%s", values[i]).isEqualTo(Serial.toBrainFloat(values[i]));
        }
    }

    private static Region operand(int bytes, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        MemorySegment operand = Arena.global().allocate(bytes, Long.BYTES);
        for (int at = 0; at < bytes; at += Long.BYTES) {
            operand.set(
                    ValueLayout.JAVA_LONG_UNALIGNED,
                    at,
                    random.nextInt(4) == 0 ? random.nextLong() : EDGES[random.nextInt(EDGES.length)]);
        }
        return Region.of(operand);
    }
}
