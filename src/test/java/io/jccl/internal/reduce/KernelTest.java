package io.jccl.internal.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.internal.memory.Region;
import io.jccl.support.Serial;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.SplittableRandom;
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
        0x7F7FFFFF00000001L
    };

    @ParameterizedTest
    @EnumSource(
            value = DataType.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"FLOAT16", "BFLOAT16"})
    void vectorAndScalarKernelsMatchTheReferenceBitForBit(DataType type) {
        assertThat(Vectors.obstacle()).isNull();
        int bytes = 4096;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment left = operand(arena, bytes, 1);
            MemorySegment right = operand(arena, bytes, 2);
            for (ReduceOp op : Serial.opsFor(type)) {
                byte[] expected = Serial.reduce(
                        type, op, List.of(left.toArray(ValueLayout.JAVA_BYTE), right.toArray(ValueLayout.JAVA_BYTE)));
                Operator.Kind kind = Operator.forType(op, type).kind();
                for (Kernel kernel : List.of(Kernels.scalar(type, kind), Kernels.vector(type, kind))) {
                    MemorySegment result = arena.allocate(bytes + 1).asSlice(1);
                    // Often enough for the JIT to compile it, as compiled code may treat NaN differently.
                    for (int round = 0; round < (Serial.isFloating(type) ? 3000 : 1); round++) {
                        assertThat(kernel.combine(left.address(), right.address(), result.address(), bytes))
                                .isEqualTo(bytes);
                    }
                    if (kind == Operator.Kind.AVG) {
                        long done = kernel.divide(result.address(), bytes, 2);
                        Kernels.scalar(type, kind).divide(result.address() + done, bytes - done, 2);
                    }
                    assertThat(result.toArray(ValueLayout.JAVA_BYTE))
                            .as("%s by %s", op, kernel)
                            .isEqualTo(expected);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(
            value = DataType.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"FLOAT16", "BFLOAT16"})
    void anyOperandMayBeASliceOfAnArray(DataType type) {
        int bytes = 1000;
        int offsetBytes = 8;
        Reducer reducer = new Reducer();
        reducer.use(type, Operator.SUM);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment left = operand(arena, bytes, 1);
            MemorySegment right = operand(arena, bytes, 2);
            byte[] expected = Serial.reduce(
                    type,
                    ReduceOp.SUM,
                    List.of(left.toArray(ValueLayout.JAVA_BYTE), right.toArray(ValueLayout.JAVA_BYTE)));
            for (int arrays = 0; arrays < VectorKernel.ARRAY_CHOICES; arrays++) {
                MemorySegment[] whole = new MemorySegment[3];
                Region[] regions = {new Region(), new Region(), new Region()};
                for (int i = 0; i < whole.length; i++) {
                    whole[i] = (arrays >> i & 1) == 0 ? arena.allocate(2L * bytes) : inArray(type, 2 * bytes);
                    MemorySegment slice = whole[i].asSlice(offsetBytes);
                    if (i < 2) {
                        slice.asSlice(offsetBytes).copyFrom(i == 0 ? left : right);
                    }
                    regions[i].bind(i == 0 ? slice.asReadOnly() : slice, true);
                }
                reducer.combine(regions[0], offsetBytes, regions[1], offsetBytes, regions[2], offsetBytes, bytes);
                byte[] wholeTarget = new byte[2 * bytes];
                System.arraycopy(expected, 0, wholeTarget, 2 * offsetBytes, bytes);
                assertThat(whole[2].toArray(ValueLayout.JAVA_BYTE))
                        .as("arrays %d", arrays)
                        .isEqualTo(wholeTarget);
            }
        } finally {
            reducer.close();
        }
    }

    private static MemorySegment inArray(DataType type, int bytes) {
        int count = bytes / type.byteSize();
        return switch (type.byteSize()) {
            case 1 -> MemorySegment.ofArray(new byte[count]);
            case 2 -> MemorySegment.ofArray(new short[count]);
            case 4 ->
                Serial.isFloating(type)
                        ? MemorySegment.ofArray(new float[count])
                        : MemorySegment.ofArray(new int[count]);
            default ->
                Serial.isFloating(type)
                        ? MemorySegment.ofArray(new double[count])
                        : MemorySegment.ofArray(new long[count]);
        };
    }

    @Test
    void brainFloatsRoundToNearestEven() {
        SplittableRandom random = new SplittableRandom(3);
        float[] values = new float[20_000];
        for (int i = 0; i < values.length; i++) {
            values[i] = Float.intBitsToFloat(i % 2 == 0 ? random.nextInt() : random.nextInt() << 15);
        }
        short[] rounded = new short[values.length];
        Region target = new Region();
        target.bind(MemorySegment.ofArray(rounded), true);
        try (Arena arena = Arena.ofConfined()) {
            Halves.narrow(
                    DataType.BFLOAT16,
                    arena.allocateFrom(ValueLayout.JAVA_FLOAT, values).address(),
                    target,
                    0,
                    values.length);
        }
        for (int i = 0; i < values.length; i++) {
            assertThat(rounded[i]).as("%s", values[i]).isEqualTo(Serial.toBrainFloat(values[i]));
        }
    }

    private static MemorySegment operand(Arena arena, int bytes, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        MemorySegment operand = arena.allocate(bytes + 3).asSlice(3);
        for (int at = 0; at < bytes; at += Long.BYTES) {
            operand.set(
                    ValueLayout.JAVA_LONG_UNALIGNED,
                    at,
                    random.nextInt(4) == 0 ? random.nextLong() : EDGES[random.nextInt(EDGES.length)]);
        }
        return operand;
    }
}
