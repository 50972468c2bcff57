package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntUnaryOperator;

/** Scratch in which the members of a team have their blocks side by side, starting with this rank's. A member may be a host. */
final class Line {
    /** The chunk at which each member's blocks start, and the one after the last. */
    private final int[] starts;

    private Line(int first, int members, IntUnaryOperator blocksAtDistance) {
        starts = new int[members + 1];
        starts[0] = first;
        for (int distance = 0; distance < members; distance++) {
            starts[distance + 1] = starts[distance] + blocksAtDistance.applyAsInt(distance);
        }
    }

    static Line reserve(Steps steps, int members, IntUnaryOperator blocksAtDistance) {
        int blocks = new Line(0, members, blocksAtDistance).whole().width();
        return new Line(steps.reserve(blocks), members, blocksAtDistance);
    }

    /** With one block for each member. */
    static Line reserve(Steps steps, int members) {
        return reserve(steps, members, _ -> 1);
    }

    /** The same scratch, with a member for each block. */
    Line byBlock() {
        return new Line(starts[0], whole().width(), _ -> 1);
    }

    Slice part(int distance, int members) {
        return Slice.packed(starts[distance], starts[distance + members] - starts[distance]);
    }

    Slice whole() {
        return part(0, starts.length - 1);
    }

    /** Fills it from the input. */
    void pack(Steps steps, IntUnaryOperator rankAtBlock) {
        for (int block = 0; block < whole().width(); block++) {
            steps.copy(Slice.input(rankAtBlock.applyAsInt(block)), whole().part(block, 1));
        }
    }

    /** Copies its blocks to the output. */
    void unpack(Steps steps, IntUnaryOperator rankAtBlock) {
        for (int block = 0; block < whole().width(); block++) {
            steps.copy(whole().part(block, 1), Slice.output(rankAtBlock.applyAsInt(block)));
        }
    }
}
