package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import java.lang.invoke.MethodHandles;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/** The loop for floats and doubles. {@link Specialiser} copies this class for each type and operation. */
final class FloatingLoop implements Loop {
    private static final Specialiser.Order ORDER = Specialiser.orderFor(MethodHandles.lookup());
    private static final Operator.Kind KIND = ORDER.kind;
    private static final boolean AVERAGES = KIND == Operator.Kind.AVG;
    private static final boolean DOUBLES = ORDER.type == DataType.FLOAT64;
    private static final RawBuffers MEMORY = new RawBuffers(ORDER.type);

    static {
        ORDER.copy = new FloatingLoop();
    }

    @Override
    public void combine(Object results, int index, long rightAddress, int count, int divisor) {
        if (DOUBLES) {
            combineDoubles((double[]) results, index, rightAddress, count, divisor);
        } else {
            combineFloats((float[]) results, index, rightAddress, count, divisor);
        }
    }

    private static void combineFloats(float[] results, int index, long rightAddress, int count, float divisor) {
        FloatBuffer right = (FloatBuffer) MEMORY.at(rightAddress);
        int rightIndex = RawBuffers.indexOf(rightAddress, Float.BYTES);
        for (int i = 0; i < (count & COUNT_MASK); i++) {
            float result = Elements.ofFloats(KIND, results[index + i], right.get(rightIndex + i));
            results[index + i] = AVERAGES ? result / divisor : result;
        }
        if (Nans.mayBeIn(results, index, count)) {
            Nans.makeCanonical(results, index, count);
        }
    }

    private static void combineDoubles(double[] results, int index, long rightAddress, int count, double divisor) {
        DoubleBuffer right = (DoubleBuffer) MEMORY.at(rightAddress);
        int rightIndex = RawBuffers.indexOf(rightAddress, Double.BYTES);
        for (int i = 0; i < (count & COUNT_MASK); i++) {
            double result = Elements.ofDoubles(KIND, results[index + i], right.get(rightIndex + i));
            results[index + i] = AVERAGES ? result / divisor : result;
        }
        if (Nans.mayBeIn(results, index, count)) {
            Nans.makeCanonical(results, index, count);
        }
    }
}
