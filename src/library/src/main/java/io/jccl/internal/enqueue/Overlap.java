package io.jccl.internal.enqueue;

import io.jccl.api.Blocks;
import io.jccl.api.Span;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.SpanAccess;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the overlap that means "in place" from the kinds that would corrupt data. */
final class Overlap {
    /** The last blocks that took a sort to prove disjoint. Programs tend to pass the same ones again, which then costs nothing. */
    private static volatile @Nullable Blocks lastSorted;

    private Overlap() {}

    /**
     * Returns whether {@code part} is exactly the stretch of {@code whole} that starts at this element, and false if
     * they share no memory. Any other overlap is refused.
     */
    static boolean isInPlace(Span whole, long offset, Span part) {
        Region wholeMemory = SpanAccess.regionOf(whole);
        Region partMemory = SpanAccess.regionOf(part);
        if (!wholeMemory.overlaps(partMemory)) {
            return false;
        }
        if (!wholeMemory.holdsAt(offset * whole.type().byteSize(), partMemory)) {
            throw partial();
        }
        return true;
    }

    /** Checks two spans of equal shape, and returns whether they are the same memory. */
    static boolean areTwins(Span send, Span recv) {
        Arguments.sameType(send, recv);
        Arguments.multiple(recv, "recv", send, "send", 1);
        return isInPlace(recv, 0, send);
    }

    /** Whether two spans that are cut into blocks are the same memory, which must then be cut alike. */
    static boolean areTwins(Span send, Blocks sendBlocks, Span recv, Blocks recvBlocks) {
        boolean inPlace = isInPlace(recv, 0, send);
        if (inPlace && send.count() != recv.count()) {
            throw partial();
        } else if (inPlace && !sendBlocks.equals(recvBlocks)) {
            throw new IllegalArgumentException(
                    "in place, sendBlocks and recvBlocks must be equal; otherwise pass separate memory");
        }
        return inPlace;
    }

    static IllegalArgumentException partial() {
        return new IllegalArgumentException("send and recv overlap without being in place; pass separate memory, the "
                + "same memory, or as the smaller span exactly this rank's block of the larger");
    }

    @SuppressWarnings("ReferenceEquality")
    static void checkDisjoint(Blocks blocks) {
        long end = 0;
        for (int rank = 0; rank < blocks.ranks() && end >= 0; rank++) {
            if (blocks.count(rank) > 0) {
                end = blocks.offset(rank) >= end ? blocks.offset(rank) + blocks.count(rank) : -1;
            }
        }
        if (end < 0 && blocks != lastSorted) {
            checkSorted(blocks);
            lastSorted = blocks;
        }
    }

    private static void checkSorted(Blocks blocks) {
        List<Integer> byOffset = IntStream.range(0, blocks.ranks())
                .filter(rank -> blocks.count(rank) > 0)
                .boxed()
                .sorted(Comparator.comparingLong(blocks::offset))
                .toList();
        for (int i = 1; i < byOffset.size(); i++) {
            int lower = byOffset.get(i - 1);
            if (blocks.offset(lower) + blocks.count(lower) > blocks.offset(byOffset.get(i))) {
                throw new IllegalArgumentException("the blocks of ranks " + lower + " and " + byOffset.get(i)
                        + " overlap, and this call writes to them; give each its own place");
            }
        }
    }
}
