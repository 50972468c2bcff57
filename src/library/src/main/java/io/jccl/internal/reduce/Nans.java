package io.jccl.internal.reduce;

/**
 * Replaces every NaN among a loop's results with the canonical NaN, because processors and compilers differ in which
 * NaN they produce.
 *
 * <p>The JIT does not vectorise a loop that tests for NaN. But {@code (int) (sum - sum + 1)} is 1 unless the sum is NaN
 * or infinite, and that does vectorise; only if it finds one are the elements tested singly. The cast is slow, so four
 * elements, one from each quarter of the results, are added before each cast.
 */
@SuppressWarnings("IdentityBinaryExpression")
final class Nans {
    private Nans() {}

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
