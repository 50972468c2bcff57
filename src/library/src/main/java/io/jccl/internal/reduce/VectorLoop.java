package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.memory.RawMemory;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API's kernel, bit for bit the same as the plain loops. Only {@link Specialiser} loads it, and by name. */
final class VectorLoop implements VectorKernel {
    private static final Specialiser.Order ORDER = Specialiser.orderFor(MethodHandles.lookup());
    private static final DataType TYPE = ORDER.type;
    private static final boolean AVERAGES = ORDER.kind == Operator.Kind.AVG;
    private static final boolean BRAIN_FLOATS = TYPE == DataType.BFLOAT16;
    private static final boolean FLOATING = Types.isFloating(TYPE);
    private static final VectorSpecies<Object> SPECIES = species();
    private static final VectorOperators.Binary OPERATION = operation();
    private static final int VECTOR_BYTES = SPECIES.vectorByteSize();
    private static final ByteOrder BYTE_ORDER = ByteOrder.nativeOrder();
    private static final Vector<Object> CANONICAL_NAN = canonicalNan();
    private static final int UPPER = 0xFFFF0000;

    static {
        ORDER.copy = new VectorLoop();
    }

    @Override
    public int combine(long left, long right, long target, int bytes, int divisor) {
        // Division is done by multiplying with the inverse, which is exact only for a power of two and only for
        // floating types. Other divisors are left to the plain loops.
        int vectors = divisor == 1 || (FLOATING && Integer.bitCount(divisor) == 1) ? bytes / VECTOR_BYTES : 0;
        Vector<Object> scale =
                AVERAGES && FLOATING ? SPECIES.broadcast(1).lanewise(VectorOperators.DIV, divisor) : CANONICAL_NAN;
        for (int i = 0; i < vectors; i++) {
            long at = (long) i * VECTOR_BYTES;
            if (BRAIN_FLOATS) {
                IntVector a =
                        IntVector.fromMemorySegment(IntVector.SPECIES_PREFERRED, RawMemory.ALL, left + at, BYTE_ORDER);
                IntVector b =
                        IntVector.fromMemorySegment(IntVector.SPECIES_PREFERRED, RawMemory.ALL, right + at, BYTE_ORDER);
                IntVector lower = ofUpperHalves(
                        a.lanewise(VectorOperators.LSHL, Short.SIZE),
                        b.lanewise(VectorOperators.LSHL, Short.SIZE),
                        scale);
                ofUpperHalves(a.and(UPPER), b.and(UPPER), scale)
                        .and(UPPER)
                        .or(lower.lanewise(VectorOperators.LSHR, Short.SIZE))
                        .intoMemorySegment(RawMemory.ALL, target + at, BYTE_ORDER);
            } else {
                ofLanes(
                                SPECIES.fromMemorySegment(RawMemory.ALL, left + at, BYTE_ORDER),
                                SPECIES.fromMemorySegment(RawMemory.ALL, right + at, BYTE_ORDER),
                                scale)
                        .intoMemorySegment(RawMemory.ALL, target + at, BYTE_ORDER);
            }
        }
        return vectors * VECTOR_BYTES;
    }

    private static Vector<Object> ofLanes(Vector<Object> left, Vector<Object> right, Vector<Object> scale) {
        Vector<Object> lanes = left.lanewise(OPERATION, right);
        Vector<Object> scaled = AVERAGES && FLOATING ? lanes.mul(scale) : lanes;
        return FLOATING ? scaled.blend(CANONICAL_NAN, scaled.compare(VectorOperators.NE, scaled)) : scaled;
    }

    /** Rounds as {@link Halves#roundedUpperHalf} does. */
    private static IntVector ofUpperHalves(IntVector left, IntVector right, Vector<Object> scale) {
        IntVector bits = ofLanes(left.reinterpretShape(SPECIES, 0), right.reinterpretShape(SPECIES, 0), scale)
                .reinterpretAsInts();
        return bits.add(0x7FFF)
                .add(bits.lanewise(VectorOperators.LSHR, Short.SIZE).and(1));
    }

    private static Vector<Object> canonicalNan() {
        if (!FLOATING) {
            return SPECIES.zero();
        }
        float[] floats = new float[SPECIES.length()];
        double[] doubles = new double[SPECIES.length()];
        Arrays.fill(floats, Float.NaN);
        Arrays.fill(doubles, Double.NaN);
        return SPECIES.fromArray(TYPE == DataType.FLOAT64 ? doubles : floats, 0);
    }

    @SuppressWarnings("unchecked") // Lanes are never taken out, so their Java type does not matter.
    private static VectorSpecies<Object> species() {
        Class<?> lane = switch (TYPE) {
            case INT8, UINT8 -> byte.class;
            case INT16, UINT16 -> short.class;
            case INT32, UINT32 -> int.class;
            case INT64, UINT64 -> long.class;
            case FLOAT32, BFLOAT16 -> float.class;
            case FLOAT64 -> double.class;
            case FLOAT16 -> throw new IllegalArgumentException("the Vector API cannot convert " + TYPE);
        };
        return (VectorSpecies<Object>) VectorSpecies.ofPreferred(lane);
    }

    private static VectorOperators.Binary operation() {
        boolean unsigned = Types.isUnsigned(TYPE);
        return switch (ORDER.kind) {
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
