package io.jccl.internal.memory;

import java.util.Arrays;

/** Evenly spaced runs in one stretch of memory, which is their hull. A single run has no axes. */
public final class Lattice {
    private static final long[] NO_AXES = {};

    final Region hull;
    final long runBytes;
    private final long[] counts;
    private final long[] strideBytes;

    Lattice(Region hull, long[] counts, long[] strideBytes, long runBytes) {
        this.hull = hull;
        this.counts = counts;
        this.strideBytes = strideBytes;
        this.runBytes = runBytes;
    }

    Lattice(Region run) {
        this(run, NO_AXES, NO_AXES, run.bytes());
    }

    long start() {
        return hull.start();
    }

    long end() {
        return hull.start() + hull.bytes();
    }

    boolean isSameAs(Lattice other) {
        return start() == other.start()
                && runBytes == other.runBytes
                && Arrays.equals(counts, other.counts)
                && Arrays.equals(strideBytes, other.strideBytes)
                && hull.overlaps(other.hull);
    }

    /** Exact for a box, whose layers never interleave, and for one axis. */
    boolean repeats() {
        for (int axis = 0; axis < counts.length; axis++) {
            if (strideBytes[axis] < reachBytes(axis + 1)) {
                return true;
            }
        }
        return false;
    }

    boolean overlaps(Lattice other) {
        return hull.overlaps(other.hull) && meet(this, 0, start(), other, 0, other.start());
    }

    /** How far one layer of the axes from this one on reaches. */
    private long reachBytes(int firstAxis) {
        long reach = runBytes;
        for (int axis = firstAxis; axis < counts.length; axis++) {
            reach += (counts[axis] - 1) * strideBytes[axis];
        }
        return reach;
    }

    private long strideOf(int axis) {
        return axis < counts.length ? strideBytes[axis] : -1;
    }

    /** Whether a layer of each, at these places, have a byte in common. It splits the one with the wider stride. */
    private static boolean meet(Lattice one, int oneAxis, long oneAt, Lattice other, int otherAxis, long otherAt) {
        long stride = one.strideOf(oneAxis);
        if (oneAt >= otherAt + other.reachBytes(otherAxis) || otherAt >= oneAt + one.reachBytes(oneAxis)) {
            return false;
        } else if (stride < other.strideOf(otherAxis)) {
            return meet(other, otherAxis, otherAt, one, oneAxis, oneAt);
        } else if (stride <= 0) {
            return stride < 0 || meet(one, oneAxis + 1, oneAt, other, otherAxis, otherAt);
        }
        // Layers that keep step meet by the difference of their numbers alone.
        boolean inStep = stride == other.strideOf(otherAxis);
        int nextAxis = inStep ? otherAxis + 1 : otherAxis;
        long first = Math.max(
                inStep ? 1 - other.counts[otherAxis] : 0,
                Math.floorDiv(otherAt - oneAt - one.reachBytes(oneAxis + 1), stride) + 1);
        long last = Math.min(
                one.counts[oneAxis] - 1, Math.floorDiv(otherAt + other.reachBytes(nextAxis) - oneAt - 1, stride));
        for (long layer = first; layer <= last; layer++) {
            if (meet(one, oneAxis + 1, oneAt + layer * stride, other, nextAxis, otherAt)) {
                return true;
            }
        }
        return false;
    }
}
