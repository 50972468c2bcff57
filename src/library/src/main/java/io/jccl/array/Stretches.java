package io.jccl.array;

import io.jccl.api.Box;

/**
 * A box cut into smaller boxes, each of which is one stretch of consecutive elements of the row-major array. The cut
 * runs across one axis: a stretch is one element thick along the axes before it, and whole along those after.
 */
final class Stretches {
    private final Box box;
    private final int cutAxis;
    private final long thickness;
    private final long cuts;
    private final long count;

    /** The box has at least one axis. No stretch has over {@code maxElements}. */
    Stretches(Box box, long maxElements) {
        long[] shape = box.shape();
        long[] extent = box.extent();
        int axis = shape.length - 1;
        long layer = 1;
        while (box.count() > 0 && axis > 0 && extent[axis] == shape[axis] && extent[axis] <= maxElements / layer) {
            layer *= extent[axis--];
        }
        long length = Math.max(extent[axis], 1);
        this.box = box;
        this.cutAxis = axis;
        this.thickness = Math.ceilDiv(length, Math.ceilDiv(length, maxElements / layer));
        this.cuts = Math.ceilDiv(length, thickness);
        this.count = box.count() / layer / length * cuts;
    }

    long count() {
        return count;
    }

    /** Returns a stretch. They are numbered in the array's order. */
    Box get(long index) {
        long[] from = box.from();
        long[] extent = box.extent();
        long skipped = index % cuts * thickness;
        from[cutAxis] += skipped;
        extent[cutAxis] = Math.min(thickness, extent[cutAxis] - skipped);
        long rest = index / cuts;
        for (int axis = cutAxis - 1; axis >= 0; axis--) {
            from[axis] += rest % extent[axis];
            rest /= extent[axis];
            extent[axis] = 1;
        }
        return Box.of(box.shape(), from, extent);
    }
}
