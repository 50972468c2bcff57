package io.jccl.internal.reduce;

import io.jccl.api.DataType;
import io.jccl.internal.jit.OutOfLine;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/**
 * The loop for floats and doubles. {@link Specialiser} copies this class for each type and operation.
 *
 * <p>Every NaN must become the canonical one, and the JIT vectorises no loop that tests for it. So the loop also
 * stores each result less itself, which is zero unless that is NaN or infinite, and the JDK's fast comparison tells
 * whether a second look is needed.
 */
@SuppressWarnings("IdentityBinaryExpression")
final class FloatingLoop implements TileLoop {
    private static final Specialiser.Constants CONSTANTS = Specialiser.constantsOf(MethodHandles.lookup());
    private static final Operator.Kind KIND = CONSTANTS.kind();
    private static final boolean DOUBLES = CONSTANTS.type() == DataType.FLOAT64;
    private static final float[] FLOAT_ZEROS = new float[DOUBLES ? 0 : Tiles.BYTES / Float.BYTES];
    private static final double[] DOUBLE_ZEROS = new double[DOUBLES ? Tiles.BYTES / Double.BYTES : 0];

    @Override
    @OutOfLine
    public void combine(Object left, Object right, int count, int divisor) {
        int scaledBy = KIND == Operator.Kind.AVG && Elements.hasExactInverse(divisor) ? divisor : 1;
        if (DOUBLES) {
            combine((double[]) left, (double[]) right, count, 1.0 / scaledBy);
        } else {
            combine((float[]) left, (float[]) right, count, 1f / scaledBy);
        }
        if (scaledBy != divisor) {
            divide(left, count, divisor);
        }
    }

    @Override
    public void divide(Object sums, int count, int divisor) {
        if (sums instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                doubles[i] /= divisor;
            }
        } else if (sums instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                floats[i] /= divisor;
            }
        }
    }

    private static void combine(float[] left, float[] right, int count, float scale) {
        for (int i = 0; i < count; i++) {
            float result = Elements.ofFloats(KIND, left[i], right[i]);
            left[i] = KIND == Operator.Kind.AVG ? result * scale : result;
            right[i] = result - result;
        }
        if (Arrays.mismatch(right, 0, count, FLOAT_ZEROS, 0, count) >= 0) {
            for (int i = 0; i < count; i++) {
                left[i] = Float.intBitsToFloat(Float.floatToIntBits(left[i]));
            }
        }
    }

    private static void combine(double[] left, double[] right, int count, double scale) {
        for (int i = 0; i < count; i++) {
            double result = Elements.ofDoubles(KIND, left[i], right[i]);
            left[i] = KIND == Operator.Kind.AVG ? result * scale : result;
            right[i] = result - result;
        }
        if (Arrays.mismatch(right, 0, count, DOUBLE_ZEROS, 0, count) >= 0) {
            for (int i = 0; i < count; i++) {
                left[i] = Double.longBitsToDouble(Double.doubleToLongBits(left[i]));
            }
        }
    }
}
