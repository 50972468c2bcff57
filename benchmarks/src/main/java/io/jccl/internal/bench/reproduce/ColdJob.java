package io.jccl.internal.bench.reproduce;

/**
 * A short job in a fresh JVM. Rank 0 prints the seconds until its library has started, and until three numbers of steps.
 * A {@code solver} step swaps 2 KiB with a neighbour and makes two scalar sums. A {@code training} step sums 10 MB.
 */
public abstract class ColdJob {
    static final int MARKS = 4;

    private final long startNanos = System.nanoTime();

    protected abstract int rank();

    protected abstract int ranks();

    protected abstract void shift(double[] out, int to, double[] in, int from) throws Exception;

    protected abstract double sum(double value) throws Exception;

    protected abstract void sum(float[] values) throws Exception;

    /** The subclass's constructor has started the library. */
    protected final void run(String job) throws Exception {
        boolean solver = job.equals("solver");
        long[] markNanos = {System.nanoTime(), 0, 0, 0};
        int[] stepsAtMark = solver ? new int[] {0, 1, 1_000, 100_000} : new int[] {0, 1, 10, 100};
        double[] edge = new double[256];
        double[] halo = new double[256];
        float[] gradients = new float[solver ? 0 : 2_500_000];
        for (int mark = 1; mark < MARKS; mark++) {
            for (int step = stepsAtMark[mark - 1]; step < stepsAtMark[mark]; step++) {
                double total;
                if (solver) {
                    edge[0] = step;
                    shift(edge, (rank() + 1) % ranks(), halo, (rank() + ranks() - 1) % ranks());
                    total = sum(halo[0]) + sum(1);
                } else {
                    gradients[step] = (float) step + 1;
                    sum(gradients);
                    total = gradients[step];
                }
                if (total != (step + 1.0) * ranks()) {
                    throw new IllegalStateException("step " + step + " has a wrong sum");
                }
            }
            markNanos[mark] = System.nanoTime();
        }
        for (int mark = 0; mark < MARKS && rank() == 0; mark++) {
            System.out.println((double) (markNanos[mark] - startNanos) / 1e9);
        }
    }
}
