package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API kernel, bit for bit the same as {@link ScalarLoop}. Only {@link Kernels} loads it, and by name. */
final class VectorLoop implements VectorKernel {
    private static final Kernels.Spec SPEC = Kernels.specOf(MethodHandles.lookup());
    private static final VectorSpecies<Object> SPECIES = species(SPEC.type());
    private static final VectorOperators.Binary OPERATION = operation(SPEC);
    private static final int VECTOR_BYTES = SPECIES.vectorByteSize();
    private static final boolean FLOATING = Types.isFloating(SPEC.type());
    private static final Class<? extends MemorySegment> ARRAY = Types.arrayClass(SPEC.type());
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final Vector<Object> CANONICAL_NAN = canonicalNan();

    @Override
    public long combine(long left, long right, long target, long bytes) {
        return combine(Region.ADDRESSES, left, Region.ADDRESSES, right, Region.ADDRESSES, target, bytes);
    }

    @Override
    public long combine(
            Region left, long leftAt, Region right, long rightAt, Region target, long targetAt, long bytes) {
        MemorySegment leftMemory = memoryOf(left, LEFT_ARRAY);
        MemorySegment rightMemory = memoryOf(right, RIGHT_ARRAY);
        MemorySegment targetMemory = memoryOf(target, TARGET_ARRAY);
        long leftStart = left.address(leftAt);
        long rightStart = right.address(rightAt);
        long targetStart = target.address(targetAt);
        int vectors = Math.toIntExact(bytes / VECTOR_BYTES);
        for (int i = 0; i < vectors; i++) {
            long at = (long) i * VECTOR_BYTES;
            store(
                    load(leftMemory, leftStart + at).lanewise(OPERATION, load(rightMemory, rightStart + at)),
                    targetMemory,
                    targetStart + at);
        }
        return (long) vectors * VECTOR_BYTES;
    }

    @Override
    public long divide(long address, long bytes, int divisor) {
        // No common processor divides integers in vectors, and a float holds a divisor exactly only up to 2^24.
        int vectors = FLOATING && divisor <= 1 << 24 ? Math.toIntExact(bytes / VECTOR_BYTES) : 0;
        for (int i = 0; i < vectors; i++) {
            long at = address + (long) i * VECTOR_BYTES;
            store(load(RawMemory.ALL, at).lanewise(VectorOperators.DIV, divisor), RawMemory.ALL, at);
        }
        return (long) vectors * VECTOR_BYTES;
    }

    // A constant, or a cast to a constant class, tells the JIT the kind of segment whatever else the JDK has seen.
    private static MemorySegment memoryOf(Region operand, int flag) {
        return (SPEC.arrays() & flag) == 0 ? RawMemory.ALL : ARRAY.cast(operand.view());
    }

    private static Vector<Object> load(MemorySegment memory, long offsetBytes) {
        return SPECIES.fromMemorySegment(memory, offsetBytes, ORDER);
    }

    private static void store(Vector<Object> lanes, MemorySegment memory, long offsetBytes) {
        Vector<Object> canonical =
                FLOATING ? lanes.blend(CANONICAL_NAN, lanes.compare(VectorOperators.NE, lanes)) : lanes;
        canonical.intoMemorySegment(memory, offsetBytes, ORDER);
    }

    private static Vector<Object> canonicalNan() {
        if (!FLOATING) {
            return SPECIES.zero();
        }
        float[] floats = new float[SPECIES.length()];
        double[] doubles = new double[SPECIES.length()];
        Arrays.fill(floats, Float.NaN);
        Arrays.fill(doubles, Double.NaN);
        return SPECIES.fromArray(SPEC.type() == DataType.FLOAT32 ? floats : doubles, 0);
    }

    @SuppressWarnings("unchecked") // Lanes are never taken out, so their Java type does not matter.
    private static VectorSpecies<Object> species(DataType type) {
        Class<?> lane = switch (type) {
            case INT8, UINT8 -> byte.class;
            case INT16, UINT16 -> short.class;
            case INT32, UINT32 -> int.class;
            case INT64, UINT64 -> long.class;
            case FLOAT32 -> float.class;
            case FLOAT64 -> double.class;
            case FLOAT16, BFLOAT16 -> throw new IllegalArgumentException(type + " is reduced as FLOAT32");
        };
        return (VectorSpecies<Object>) VectorSpecies.ofPreferred(lane);
    }

    private static VectorOperators.Binary operation(Kernels.Spec spec) {
        boolean unsigned = Types.isUnsigned(spec.type());
        return switch (spec.kind()) {
            case SUM, AVG -> VectorOperators.ADD;
            case PROD -> VectorOperators.MUL;
            case MIN -> unsigned ? VectorOperators.UMIN : VectorOperators.MIN;
            case MAX -> unsigned ? VectorOperators.UMAX : VectorOperators.MAX;
            case AND -> VectorOperators.AND;
            case OR -> VectorOperators.OR;
            case XOR -> VectorOperators.XOR;
            case CUSTOM, CUSTOM_COMMUTATIVE -> throw new IllegalArgumentException("a custom op has no kernel");
        };
    }
}
