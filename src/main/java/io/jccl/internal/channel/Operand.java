package io.jccl.internal.channel;

import io.jccl.api.Blocks;
import io.jccl.api.Span;
import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/** A call's input or output: its memory, and where each rank's block lies if they differ. */
public final class Operand {
    final Region region = new Region();

    @Nullable
    Blocks blocks;

    /** The span's count. */
    long count;

    /** {@code span} is null on a rank that has no such operand. */
    public void bind(@Nullable Span span, @Nullable Blocks spanBlocks, boolean callerWaits) {
        blocks = spanBlocks;
        count = span == null ? 0 : span.count();
        if (span != null) {
            region.bind(span.segment(), callerWaits);
        }
    }

    void unbind() {
        region.unbind();
        blocks = null;
    }

    long longestBlock() {
        return blocks == null ? count : longest(blocks);
    }

    /** The count that a peer of a {@code V} form must agree on. */
    long countOfBlock(int index) {
        return blocks == null ? count : blocks.count(index);
    }

    public static long longest(Blocks blocks) {
        long longest = 0;
        for (int rank = 0; rank < blocks.ranks(); rank++) {
            longest = Math.max(longest, blocks.count(rank));
        }
        return longest;
    }
}
