package io.jccl.internal.plan.parse;

import java.util.List;
import java.util.stream.Stream;

/**
 * A plan as its file gives it, checked for form but not yet proved.
 *
 * @param collective the file's word
 * @param inputChunks the most that any rank declares; likewise {@code outputChunks}
 */
public record PlanFile(
        String name,
        String collective,
        Goal goal,
        boolean inPlace,
        int alignmentBytes,
        long minBytes,
        long maxBytes,
        Scratch scratch,
        int inputChunks,
        int outputChunks,
        List<List<List<PlanOp>>> blocksByRank) {
    /** How consecutive calls share scratch. */
    public enum Scratch {
        SINGLE,
        /** Calls alternate between two areas. */
        DOUBLE,
        /** Ranks touch only their own memory and talk by messages, so one call cannot disturb the next. */
        PRIVATE
    }

    boolean allowsSomeSize() {
        return minBytes <= 1L << 44 && Math.max(minChunkBytes(), alignmentBytes) <= maxChunkBytes();
    }

    public int ranks() {
        return blocksByRank.size();
    }

    /** The number of chunks in the buffer to which the file's size limits apply. */
    public int sizedChunks() {
        return Math.max(1, goal == Goal.ALL_GATHER || inputChunks == 0 ? outputChunks : inputChunks);
    }

    /** The smallest chunk that the plan allows, and the largest. Both are multiples of the alignment. */
    public long minChunkBytes() {
        return Math.ceilDiv(minBytes, (long) sizedChunks() * alignmentBytes) * alignmentBytes;
    }

    public long maxChunkBytes() {
        return maxBytes / ((long) sizedChunks() * alignmentBytes) * alignmentBytes;
    }

    /** Every instruction, those inside pipelines too. */
    public Stream<PlanOp> instructions() {
        return blocksByRank.stream()
                .flatMap(List::stream)
                .flatMap(List::stream)
                .flatMap(each -> each instanceof PlanOp.Pipeline loop
                        ? Stream.concat(Stream.of(each), loop.body().stream())
                        : Stream.of(each));
    }
}
