package io.jccl.internal.memory;

/**
 * Tells exactly whether two {@link RunTree}s overlap. It reasons from their strides, which for boxes and columns takes
 * a few steps. If that would take more steps than there are runs, it compares the runs in a {@link RunSet} instead, so
 * it is never quadratic.
 */
final class Collisions {
    private static final int SPARE_STEPS = 64;

    private long stepsLeft;

    private Collisions(long runs) {
        stepsLeft = Math.min(runs, Long.MAX_VALUE / 2) + SPARE_STEPS;
    }

    static boolean between(RunTree one, long oneAt, RunTree other, long otherAt) {
        if (areApart(one, oneAt, other, otherAt)) {
            return false;
        } else if (one.apart == null || other.apart == null) {
            return meet(one, oneAt, other, otherAt);
        } else if (one.apart.knows(other.apart, otherAt - oneAt)) {
            return false;
        } else if (meet(one, oneAt, other, otherAt)) {
            return true;
        }
        one.apart.remember(other.apart, otherAt - oneAt);
        return false;
    }

    private static boolean meet(RunTree one, long oneAt, RunTree other, long otherAt) {
        Collisions search = new Collisions(Math.max(one.visitedRuns, other.visitedRuns));
        return search.mayMeet(one, oneAt, other, otherAt)
                && (search.stepsLeft >= 0 || RunSet.intersect(one, other, otherAt - oneAt));
    }

    /** Whether two of a tree's parts overlap each other. The caller has checked that no part overlaps itself. */
    static boolean amongParts(RunTree tree) {
        if (isTransposed(tree)) {
            return false;
        }
        Collisions search = new Collisions(tree.visitedRuns);
        return search.partsMayMeet(tree) && (search.stepsLeft >= 0 || RunSet.repeats(tree));
    }

    private static boolean areApart(RunTree one, long oneAt, RunTree other, long otherAt) {
        return oneAt >= otherAt + other.reach || otherAt >= oneAt + one.reach;
    }

    /**
     * Whether the tree walks a matrix column by column: one element of every column fits before the next row, so no
     * columns overlap.
     */
    private static boolean isTransposed(RunTree tree) {
        RunTree column = tree.part(0);
        return tree.isEven()
                && column.isEven()
                && spacing(tree) >= column.part(0).reach
                && (tree.count - 1) * spacing(tree) + column.part(0).reach <= spacing(column);
    }

    private boolean partsMayMeet(RunTree tree) {
        if (!tree.isEven() && tree.count * tree.count / 2 > stepsLeft) {
            stepsLeft = -1;
            return true;
        }
        // Whether evenly spaced parts overlap depends only on their distance,
        // so compare only the first with the others.
        for (long one = 0; one < (tree.isEven() ? 1 : tree.count); one++) {
            for (long other = one + 1; other < tree.count; other++) {
                if (mayMeet(tree.part(one), tree.offsetOf(one), tree.part(other), tree.offsetOf(other))) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Whether two trees overlap. The answer is exact until {@code stepsLeft} runs out, and true after that. It recurses
     * into the tree whose parts are further apart.
     */
    private boolean mayMeet(RunTree one, long oneAt, RunTree other, long otherAt) {
        if (--stepsLeft < 0) {
            return true;
        } else if (areApart(one, oneAt, other, otherAt)) {
            return false;
        } else if (one.isRun() && other.isRun()) {
            return true;
        }
        return spacing(one) < spacing(other) ? split(other, otherAt, one, oneAt) : split(one, oneAt, other, otherAt);
    }

    private static long spacing(RunTree tree) {
        return tree.isRun() ? -1 : tree.isEven() ? Math.abs(tree.stride) : tree.reach / tree.count;
    }

    private boolean split(RunTree one, long oneAt, RunTree other, long otherAt) {
        if (one.isEven()) {
            return splitEven(one, oneAt, other, otherAt);
        }
        for (long i = one.orderly ? firstPartPast(one, otherAt - oneAt) : 0; i < one.count; i++) {
            long partAt = oneAt + one.offsetOf(i);
            if (one.orderly && partAt >= otherAt + other.reach) {
                return false;
            } else if (mayMeet(one.part(i), partAt, other, otherAt)) {
                return true;
            }
        }
        return false;
    }

    private boolean splitEven(RunTree one, long oneAt, RunTree other, long otherAt) {
        RunTree part = one.part(0);
        long stride = spacing(one);
        if (stride == 0) {
            return mayMeet(part, oneAt, other, otherAt);
        }
        // If both trees have the same stride,
        // whether two parts overlap depends only on the difference of their indexes.
        boolean inStep = other.isEven() && stride == spacing(other);
        RunTree rest = inStep ? other.part(0) : other;
        long first = Math.max(inStep ? 1 - other.count : 0, Math.floorDiv(otherAt - oneAt - part.reach, stride) + 1);
        long last = Math.min(one.count - 1, Math.floorDiv(otherAt + rest.reach - oneAt - 1, stride));
        for (long i = first; i <= last; i++) {
            if (mayMeet(part, oneAt + i * stride, rest, otherAt)) {
                return true;
            }
        }
        return false;
    }

    /** The index of the first part that ends after this offset, in a tree whose parts ascend. */
    private static long firstPartPast(RunTree tree, long offsetBytes) {
        long first = 0;
        for (long end = tree.count; first < end; ) {
            long middle = (first + end) >>> 1;
            if (tree.offsetOf(middle) + tree.part(middle).reach <= offsetBytes) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        return first;
    }
}
