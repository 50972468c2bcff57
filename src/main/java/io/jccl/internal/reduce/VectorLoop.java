package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Region;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API's kernel, bit for bit the same as the loops over tiles. Only {@link Specialiser} loads it, and by name. */
final class VectorLoop implements VectorKernel {
    private static final Specialiser.Constants CONSTANTS = Specialiser.constantsOf(MethodHandles.lookup());
    private static final DataType TYPE = CONSTANTS.type();
    private static final boolean AVERAGES = CONSTANTS.kind() == Operator.Kind.AVG;
    private static final int ARRAYS = CONSTANTS.arrays();
    private static final boolean BRAIN_FLOATS = TYPE == DataType.BFLOAT16;
    private static final boolean FLOATING = Types.isFloating(TYPE);
    private static final VectorSpecies<Object> SPECIES = species();
    private static final VectorOperators.Binary OPERATION = operation();
    private static final int VECTOR_BYTES = SPECIES.vectorByteSize();
    private static final Class<? extends MemorySegment> ARRAY =
            Types.newArray(TYPE, 0).getClass();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final Vector<Object> CANONICAL_NAN = canonicalNan();
    private static final int UPPER = 0xFFFF0000;

    @Override
    @OutOfLine
    public int combine(
            Region left,
            long leftAt,
            Region right,
            long rightAt,
            Region target,
            long targetAt,
            int bytes,
            int divisor) {
        MemorySegment leftMemory = memoryOf(left, LEFT_ARRAY);
        MemorySegment rightMemory = memoryOf(right, RIGHT_ARRAY);
        MemorySegment targetMemory = memoryOf(target, TARGET_ARRAY);
        long leftStart = left.address(leftAt);
        long rightStart = right.address(rightAt);
        long targetStart = target.address(targetAt);
        // No common processor divides integers in vectors, and dividing floats takes longer than a tile's copies.
        int vectors = divisor == 1 || (FLOATING && Elements.hasExactInverse(divisor)) ? bytes / VECTOR_BYTES : 0;
        Vector<Object> scale =
                AVERAGES && FLOATING ? SPECIES.broadcast(1).lanewise(VectorOperators.DIV, divisor) : CANONICAL_NAN;
        for (int i = 0; i < vectors; i++) {
            long at = (long) i * VECTOR_BYTES;
            if (BRAIN_FLOATS) {
                IntVector a =
                        IntVector.fromMemorySegment(IntVector.SPECIES_PREFERRED, leftMemory, leftStart + at, ORDER);
                IntVector b =
                        IntVector.fromMemorySegment(IntVector.SPECIES_PREFERRED, rightMemory, rightStart + at, ORDER);
                IntVector lower = ofUpperHalves(
                        a.lanewise(VectorOperators.LSHL, Short.SIZE),
                        b.lanewise(VectorOperators.LSHL, Short.SIZE),
                        scale);
                ofUpperHalves(a.and(UPPER), b.and(UPPER), scale)
                        .and(UPPER)
                        .or(lower.lanewise(VectorOperators.LSHR, Short.SIZE))
                        .intoMemorySegment(targetMemory, targetStart + at, ORDER);
            } else {
                ofLanes(
                                SPECIES.fromMemorySegment(leftMemory, leftStart + at, ORDER),
                                SPECIES.fromMemorySegment(rightMemory, rightStart + at, ORDER),
                                scale)
                        .intoMemorySegment(targetMemory, targetStart + at, ORDER);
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

    // A constant, or a cast to a constant class, tells the JIT the kind of segment whatever else the JDK has seen.
    private static MemorySegment memoryOf(Region operand, int flag) {
        return (ARRAYS & flag) == 0 ? RawMemory.ALL : ARRAY.cast(operand.view());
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
        return switch (CONSTANTS.kind()) {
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
