package io.jccl.internal.enqueue;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.Span;
import io.jccl.internal.memory.Reachability;
import io.jccl.internal.memory.SpanAccess;
import io.jccl.internal.reduce.Operator;
import org.jspecify.annotations.Nullable;

/** The checks on a call's arguments. Each failure names the cause and the cure, before anything is sent. */
public final class Arguments {

    private Arguments() {}

    public static <T> T present(@Nullable T argument, String name) {
        if (argument == null) {
            throw new IllegalArgumentException(name + " is null, but this rank needs it");
        }
        return argument;
    }

    static Span readable(@Nullable Span argument, String name, boolean callerWaits) {
        Span span = present(argument, name);
        Reachability.checkReadable(SpanAccess.regionOf(span), name, callerWaits);
        return span;
    }

    static Span writable(@Nullable Span argument, String name, boolean callerWaits) {
        Span span = readable(argument, name, callerWaits);
        Reachability.checkWritable(SpanAccess.regionOf(span), name);
        return span;
    }

    static void root(int root, int ranks) {
        if (root < 0 || root >= ranks) {
            throw new IllegalArgumentException("the root is " + root + "; give a rank from 0 to " + (ranks - 1));
        }
    }

    static void address(int peer, int tag, int ranks, boolean receiving) {
        if ((peer < 0 || peer >= ranks)
                && peer != Communicator.NO_RANK
                && !(receiving && peer == Communicator.ANY_SOURCE)) {
            throw new IllegalArgumentException("the peer is " + peer + "; give a rank from 0 to " + (ranks - 1)
                    + (receiving ? ", ANY_SOURCE" : "") + " or NO_RANK");
        }
        if (tag < 0 && !(receiving && tag == Communicator.ANY_TAG)) {
            throw new IllegalArgumentException(
                    "the tag is " + tag + "; give one from 0 to maxTag()" + (receiving ? ", or ANY_TAG" : ""));
        }
    }

    static void sameType(Span send, Span recv) {
        if (send.type() != recv.type()) {
            throw new IllegalArgumentException("send holds " + send.type() + " but recv holds " + recv.type()
                    + "; they must have one type. Span.as views the same bytes as another");
        }
    }

    /** Checks that {@code whole} has {@code times} as many elements as {@code part}. */
    static void multiple(Span whole, String wholeName, Span part, String partName, int times) {
        if (whole.count() != part.count() * times) {
            throw new IllegalArgumentException(
                    wholeName + " has " + whole.count() + " elements and " + partName + " has " + part.count()
                            + ", but " + wholeName + " must have "
                            + (times == 1 ? "as many" : times + " times as many, a block for each rank")
                            + "; use slice to pass part of a span");
        }
    }

    /** The elements in each rank's block of {@code send}. */
    static long blockCount(Span send, int ranks) {
        // Dividing longs takes several times as long.
        long count = send.count() <= Integer.MAX_VALUE ? (int) send.count() / ranks : send.count() / ranks;
        if (count * ranks != send.count()) {
            throw new IllegalArgumentException("send has " + send.count() + " elements, which " + ranks
                    + " ranks cannot share equally; use a multiple of " + ranks + ", or allToAllV");
        }
        return count;
    }

    static void wholeRecords(long count, Operator op) {
        if (op.isCustom() && count % op.recordLength() != 0) {
            throw new IllegalArgumentException(count
                    + " elements are not a whole number of the op's records; use a multiple of " + op.recordLength());
        }
    }

    static Blocks blocks(@Nullable Blocks argument, String name, Span span, int ranks) {
        Blocks blocks = present(argument, name);
        if (blocks.ranks() != ranks) {
            throw new IllegalArgumentException(
                    name + " has " + blocks.ranks() + " blocks; give one for each of the " + ranks + " ranks");
        }
        for (int rank = 0; rank < ranks; rank++) {
            if (blocks.count(rank) > 0 && blocks.offset(rank) + blocks.count(rank) > span.count()) {
                throw new IllegalArgumentException(
                        name + " puts " + blocks.count(rank) + " elements at offset " + blocks.offset(rank)
                                + " for rank " + rank + ", beyond the end of " + span + "; pass a longer span");
            }
        }
        return blocks;
    }

    static void ownBlock(long ownCount, String name, Blocks blocks, String blocksName, int rank) {
        if (ownCount != blocks.count(rank)) {
            throw new IllegalArgumentException(name + " has " + ownCount + " elements for this rank, but " + blocksName
                    + " gives rank " + rank + " " + blocks.count(rank) + "; make them equal");
        }
    }
}
