package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntUnaryOperator;

/**
 * A scratch buffer that holds the blocks of a team's members side by side, starting with this rank's, so that several
 * blocks go in one message. A member is a rank, or a host with a block for each of its ranks.
 */
final class Line {
    /** The chunk at which each member's blocks start. The last entry is the end of the line. */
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

    /** Reserves a line with one block for each member. */
    static Line reserve(Steps steps, int members) {
        return reserve(steps, members, _ -> 1);
    }

    /** A view of the same scratch in which each block is a member of its own. */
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
