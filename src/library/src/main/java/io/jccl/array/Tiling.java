package io.jccl.array;

import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Every rank's box of one array. Each rank compares only its own box with the others, so a check takes it time linear
 * in the number of ranks. The checks that are collective throw the same {@link IllegalArgumentException} on every rank.
 */
final class Tiling {
    private final Communicator communicator;
    private final String name;
    private final Box mine;
    private final long[] shape;

    /** For each rank in turn, its box's corner and then its extent. */
    private final long[] boxes;

    private Tiling(Communicator communicator, String name, Box mine, long[] boxes) {
        this.communicator = communicator;
        this.name = name;
        this.mine = mine;
        this.shape = mine.shape();
        this.boxes = boxes;
    }

    /** Collective. Checks that every rank has a box, and all of one shape. Errors call the argument {@code name}. */
    static Tiling gather(Communicator communicator, @Nullable Box box, String name) {
        Agreement.check(
                communicator, box == null ? name + " is null; for no elements, give a box with an extent of 0" : null);
        long[] shape = Objects.requireNonNull(box).shape();
        int axes = shape.length;
        long[] firstShape = Arrays.copyOf(shape, (int) communicator.broadcast(axes, 0));
        communicator.broadcast(Span.of(firstShape), 0);
        Agreement.check(
                communicator,
                Arrays.equals(shape, firstShape)
                        ? null
                        : name + " has the shape " + Arrays.toString(shape) + ", but on rank 0 it has "
                                + Arrays.toString(firstShape) + "; give the whole array's shape on every rank");
        long[] boxes = new long[Math.multiplyExact(2 * axes, communicator.size())];
        communicator.allGather(Span.concat(Span.of(box.from()), Span.of(box.extent())), Span.of(boxes));
        return new Tiling(communicator, name, box, boxes);
    }

    /** Collective. Checks that the ranks' boxes hold each element of one array exactly once. */
    static void checkTiles(Communicator communicator, @Nullable Box box, String name) {
        Tiling tiling = gather(communicator, box, name);
        tiling.checkDisjoint();
        Box whole = RowMajor.whole(tiling.shape);
        long held = tiling.countHeld(whole);
        if (held != whole.count()) {
            throw new IllegalArgumentException("the " + name + " arguments of ranks 0 to " + (communicator.size() - 1)
                    + " hold only " + held + " of the " + whole.count() + " elements of shape "
                    + Arrays.toString(tiling.shape) + ", and none holds " + Arrays.toString(tiling.firstGap(whole))
                    + "; give boxes that tile the array, as Grid.box does");
        }
    }

    /** Collective. Checks that no element lies in two ranks' boxes. */
    void checkDisjoint() {
        String complaint = null;
        for (int rank = 0; rank < communicator.size() && complaint == null; rank++) {
            if (rank != communicator.rank() && shared(rank, mine) != null) {
                complaint = name + " is " + mine + ", which overlaps rank " + rank + "'s " + box(rank)
                        + "; give each element to one rank only";
            }
        }
        Agreement.check(communicator, complaint);
    }

    /** Collective, after {@link #checkDisjoint}. Checks that some box holds each element of each rank's wanted one. */
    void checkCovers(Box wanted, String wantedName) {
        String complaint = null;
        if (!Arrays.equals(wanted.shape(), shape)) {
            complaint = wantedName + " has the shape " + Arrays.toString(wanted.shape()) + ", but " + name + " has "
                    + Arrays.toString(shape) + "; give both the whole array's shape";
        } else if (countHeld(wanted) != wanted.count()) {
            complaint = wantedName + " is " + wanted + ", but no rank's " + name + " holds its element "
                    + Arrays.toString(firstGap(wanted)) + "; the " + name + " boxes must cover every " + wantedName
                    + " box";
        }
        Agreement.check(communicator, complaint);
    }

    /** Returns the elements that a rank's box shares with another box of the same shape, or null if there are none. */
    @Nullable
    Box shared(int rank, Box other) {
        long[] from = other.from();
        long[] extent = other.extent();
        int axes = shape.length;
        for (int axis = 0, at = 2 * axes * rank; axis < axes; axis++, at++) {
            long end = Math.min(from[axis] + extent[axis], boxes[at] + boxes[at + axes]);
            from[axis] = Math.max(from[axis], boxes[at]);
            extent[axis] = end - from[axis];
            if (extent[axis] <= 0) {
                return null;
            }
        }
        return Box.of(shape, from, extent);
    }

    Box box(int rank) {
        int axes = shape.length;
        int at = 2 * axes * rank;
        return Box.of(
                shape, Arrays.copyOfRange(boxes, at, at + axes), Arrays.copyOfRange(boxes, at + axes, at + 2 * axes));
    }

    /** The boxes are disjoint, so the sum counts no element twice and cannot overflow. */
    private long countHeld(Box wanted) {
        long held = 0;
        for (int rank = 0; rank < communicator.size(); rank++) {
            Box part = shared(rank, wanted);
            held += part == null ? 0 : part.count();
        }
        return held;
    }

    /** Finds the first element that no box holds, by halving a box that has one, axis after axis. */
    private long[] firstGap(Box wanted) {
        long[] from = wanted.from();
        long[] extent = wanted.extent();
        for (int axis = 0; axis < shape.length; axis++) {
            while (extent[axis] > 1) {
                long length = extent[axis];
                extent[axis] = length / 2;
                Box lower = Box.of(shape, from, extent);
                if (countHeld(lower) == lower.count()) {
                    from[axis] += length / 2;
                    extent[axis] = length - length / 2;
                }
            }
        }
        return from;
    }
}
