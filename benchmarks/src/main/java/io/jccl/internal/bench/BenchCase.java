package io.jccl.internal.bench;

import io.jccl.internal.bench.Shape.Flow;
import io.jccl.internal.bench.Shape.Split;

/**
 * One row of the table, the same on every rank.
 *
 * @param root {@link #NO_ROOT} if the collective has none
 * @param wholeCount elements in the larger of a rank's two buffers
 */
public record BenchCase(
        TimedCollective collective, ElementType type, BenchOp op, int root, int ranks, long wholeCount, Split split) {
    static final int NO_ROOT = -1;

    BenchCase(TimedCollective collective, ElementType type, BenchOp op, int root, int ranks, long wholeCount) {
        this(collective, type, op, root, ranks, wholeCount, collective.shape.split());
    }

    /** Rounds {@code bytes} down to what the shape allows, but not to nothing: that would time no transfer. */
    static BenchCase sized(TimedCollective collective, ElementType type, BenchOp op, int root, int ranks, long bytes) {
        Shape shape = collective.shape;
        long blocks = shape.split() == Split.NONE ? 1 : ranks;
        long blockCount =
                shape.flow() == Flow.NOTHING || bytes == 0 ? 0 : Math.max(1, bytes / type.byteSize() / blocks);
        return new BenchCase(collective, type, op, root, ranks, blockCount * blocks);
    }

    /** A V form then moves what its plain form does. */
    BenchCase withEqualBlocks() {
        return new BenchCase(collective, type, op, root, ranks, wholeCount, split == Split.NONE ? split : Split.EVEN);
    }

    public long sizeBytes() {
        return wholeCount * type.byteSize();
    }

    /** nccl-tests' count: elements in the mean block, if there are blocks. */
    public long count() {
        return split == Split.NONE ? wholeCount : wholeCount / ranks;
    }

    /** Elements in each rank's block of {@code owner}'s whole buffer. */
    public long[] blockCounts(int owner) {
        long[] counts = new long[ranks];
        for (int block = 0; block < ranks; block++) {
            counts[block] = switch (split) {
                case NONE, EVEN -> wholeCount / ranks;
                case UNEVEN -> unevenCount(block);
                case PAIRWISE -> unevenCount((owner + block) % ranks);
            };
        }
        return counts;
    }

    private long unevenCount(int block) {
        return wholeCount == 0 ? 0 : 1 + spareBefore(block + 1) - spareBefore(block);
    }

    /** What is left once every block has one element goes to block k in proportion to k + 1. */
    private long spareBefore(int block) {
        return (long) ((double) block * (block + 1) / ((double) ranks * (ranks + 1)) * (double) (wholeCount - ranks));
    }
}
