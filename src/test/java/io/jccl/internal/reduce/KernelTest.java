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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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
    void tilesWordsAndVectorsMatchTheReferenceBitForBit(DataType type) {
        assertThat(Vectors.obstacle()).isNull();
        Region left = operand(BYTES, 1);
        Region right = operand(BYTES, 2);
        for (ReduceOp op : Serial.opsFor(type)) {
            Kernel kernel = Kernel.of(type, Operator.forType(op, type).kind());
            int divisor = op.equals(ReduceOp.AVG) ? 2 : 1;
            Map<String, Consumer<Region>> ways = new TreeMap<>();
            ways.put("tiles", result -> kernel.combineTiles(tiles, left, 0, right, 0, result, 0, BYTES, divisor));
            ways.put("words", result -> {
                for (int at = 0; at < BYTES; at += Long.BYTES) {
                    result.putWord(at, Words.combine(type, kernel.kind, left.getWord(at), right.getWord(at), divisor));
                }
            });
            if (type != DataType.FLOAT16 && (divisor == 1 || Serial.isFloating(type))) {
                VectorKernel vector = kernel.vectors.newKernel(0);
                ways.put(
                        "vectors",
                        result -> assertThat(vector.combine(left, 0, right, 0, result, 0, BYTES, divisor))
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

    @ParameterizedTest
    @EnumSource(value = DataType.class, mode = EnumSource.Mode.EXCLUDE, names = "FLOAT16")
    void anyOperandOfAVectorKernelMayBeASliceOfAnArray(DataType type) {
        int bytes = 1024;
        int offsetBytes = 8;
        Region[] inputs = {operand(bytes, 1), operand(bytes, 2)};
        for (int arrays = 0; arrays < VectorKernel.ARRAY_CHOICES; arrays++) {
            MemorySegment[] whole = new MemorySegment[3];
            Region[] regions = new Region[3];
            for (int i = 0; i < whole.length; i++) {
                whole[i] = (arrays >> i & 1) == 0
                        ? Arena.ofAuto().allocate(2L * bytes)
                        : Types.newArray(type, 2 * bytes / type.byteSize());
                MemorySegment slice = whole[i].asSlice(offsetBytes);
                if (i < 2) {
                    slice.asSlice(offsetBytes).copyFrom(inputs[i].segment());
                }
                regions[i] = Region.of(i == 0 ? slice.asReadOnly() : slice);
            }
            Kernel.of(type, Operator.Kind.SUM)
                    .vectors
                    .newKernel(arrays)
                    .combine(regions[0], offsetBytes, regions[1], offsetBytes, regions[2], offsetBytes, bytes, 1);
            byte[] wholeTarget = new byte[2 * bytes];
            System.arraycopy(expected(type, ReduceOp.SUM, inputs), 0, wholeTarget, 2 * offsetBytes, bytes);
            assertThat(whole[2].toArray(ValueLayout.JAVA_BYTE))
                    .as("arrays %d", arrays)
                    .isEqualTo(wholeTarget);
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
    void aWarmedUpVectorKernelTakesOverFromTheTiles() {
        Kernel kernel = Kernel.of(DataType.FLOAT64, Operator.Kind.MIN);
        Region data = operand(BYTES, 1);
        assertThat(kernel.vectors.kernelFor(kernel, data, data, data, BYTES)).isNull();
        new VectorWarmUp(kernel, 0, null).run();
        assertThat(kernel.vectors.kernelFor(kernel, data, data, data, BYTES)).isNotNull();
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
        MemorySegment operand = Arena.global().allocate(bytes + 3).asSlice(3);
        for (int at = 0; at < bytes; at += Long.BYTES) {
            operand.set(
                    ValueLayout.JAVA_LONG_UNALIGNED,
                    at,
                    random.nextInt(4) == 0 ? random.nextLong() : EDGES[random.nextInt(EDGES.length)]);
        }
        return Region.of(operand);
    }
}
