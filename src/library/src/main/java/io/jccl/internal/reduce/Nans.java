package io.jccl.internal.reduce;

import io.jccl.internal.jit.OutOfLine;

/**
 * Makes every NaN among a loop's results the canonical one, since processors and compilers differ in which they give.
 *
 * <p>The JIT vectorises no loop that tests for NaN. But {@code sum - sum + 1}, cast to an int, is 1 unless the sum is NaN or
 * infinite, and only then is a second look needed. The cast is slow, so each sum takes an element from each quarter.
 */
@SuppressWarnings("IdentityBinaryExpression")
final class Nans {
    private Nans() {}

    @OutOfLine
    static boolean mayBeIn(float[] results, int index, int count) {
        int quarter = (count + 3) >> 2;
        int second = index + (count >> 2);
        int third = index + (count >> 1);
        int last = index + count - quarter;
        int finite = 1;
        for (int i = 0; i < quarter; i++) {
            float sum = (results[index + i] + results[second + i]) + (results[third + i] + results[last + i]);
            finite &= (int) (sum - sum + 1);
        }
        return finite == 0;
    }

    @OutOfLine
    static boolean mayBeIn(double[] results, int index, int count) {
        int quarter = (count + 3) >> 2;
        int second = index + (count >> 2);
        int third = index + (count >> 1);
        int last = index + count - quarter;
        int finite = 1;
        for (int i = 0; i < quarter; i++) {
            double sum = (results[index + i] + results[second + i]) + (results[third + i] + results[last + i]);
            finite &= (int) (sum - sum + 1);
        }
        return finite == 0;
    }

    @OutOfLine
    static void makeCanonical(Object results, int index, int count) {
        for (int i = index; i < index + count; i++) {
            if (results instanceof double[] doubles && Double.isNaN(doubles[i])) {
                doubles[i] = Double.NaN;
            } else if (results instanceof float[] floats && Float.isNaN(floats[i])) {
                floats[i] = Float.NaN;
            }
        }
    }
}
