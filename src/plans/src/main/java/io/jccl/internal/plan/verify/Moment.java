package io.jccl.internal.plan.verify;

/**
 * A point in one strand's run, with all that is sure to have happened by then in any run: a vector clock.
 *
 * @param seen for each strand, its latest step that is known to come before this moment. The array is shared, and never
 *     changed
 */
@SuppressWarnings("ArrayRecordComponent")
record Moment(int strand, int step, int[] seen) {
    int stepOf(int other) {
        return other == strand ? step : other < seen.length ? seen[other] : 0;
    }

    /** Whether {@code other} is this moment, or comes before it in every run. */
    boolean follows(Moment other) {
        return stepOf(other.strand) >= other.step;
    }

    int strands() {
        return Math.max(seen.length, strand + 1);
    }
}
