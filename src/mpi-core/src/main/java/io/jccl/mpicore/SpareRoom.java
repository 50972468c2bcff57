package io.jccl.mpicore;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import io.jccl.mpicore.Translation.Placed;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a blocking scatterv or gatherv whose receive counts may be above what is sent. It takes two collectives, as {@link TypeCheck}
 * does: the first announces each block's length and type, and the second moves the bytes. A block that is too long is still
 * received, into scratch memory, so that only its receiver fails.
 */
record SpareRoom(Translation call) {
    private static final DataType[] TYPES = DataType.values();

    /** {@code all} is null off the root, and {@code sent} counts only on it. */
    void scatter(@Nullable Placed all, DataType sent, Span recv, int root) {
        long[] notices = new long[all == null ? 0 : call.ranks()];
        for (int rank = 0; rank < notices.length; rank++) {
            notices[rank] = notice(requireNonNull(all).blocks().count(rank), sent);
        }
        long[] own = new long[1];
        call.comm.labelled("Scatterv").scatter(Span.of(notices), Span.of(own), root);

        long bytes = bytesOf(own[0]);
        long room = Translation.bytesIn(recv);
        Span target = bytes <= room ? recv.as(DataType.UINT8).slice(0, bytes) : scratch(bytes);
        if (all == null) {
            call.operations().scatterV(null, null, target, root);
        } else {
            move(all.span(), send -> call.operations().scatterV(send, all.blocks(), target, root));
        }
        check(root, own[0], room, recv.type());
    }

    /** {@code all} is null off the root, and {@code expected} counts only on it. */
    void gather(Span send, @Nullable Placed all, DataType expected, int root) {
        long[] notices = new long[all == null ? 0 : call.ranks()];
        long[] own = {notice(Translation.bytesIn(send), send.type())};
        call.comm.labelled("Gatherv").gather(Span.of(own), Span.of(notices), root);
        if (all == null) {
            move(send.as(DataType.UINT8), bytes -> call.operations().gatherV(bytes, null, null, root));
            return;
        }

        long[] lengths = new long[notices.length];
        long[] offsets = new long[notices.length];
        long total = 0;
        boolean fits = true;
        for (int rank = 0; rank < notices.length; rank++) {
            lengths[rank] = bytesOf(notices[rank]);
            offsets[rank] = all.blocks().offset(rank);
            total += lengths[rank];
            fits &= lengths[rank] <= all.blocks().count(rank);
        }
        Span target = fits ? all.span() : scratch(total);
        Blocks blocks = fits ? Blocks.at(lengths, offsets) : Blocks.packed(lengths);
        move(send.as(DataType.UINT8), bytes -> call.operations().gatherV(bytes, target, blocks, root));
        for (int rank = 0; rank < notices.length; rank++) {
            check(rank, notices[rank], all.blocks().count(rank), expected);
        }
    }

    /** Deals with overlapping buffers here, because a retry of the whole call would announce the blocks twice. */
    private static void move(Span send, Consumer<Span> collective) {
        try {
            collective.accept(send);
        } catch (IllegalArgumentException mayOverlap) {
            try {
                collective.accept(Translation.copyOf(send));
            } catch (IllegalArgumentException refused) {
                throw new Fault(ErrorClass.ARG, String.valueOf(refused.getMessage()));
            }
        }
    }

    private static void check(int source, long notice, long roomBytes, DataType expected) {
        long bytes = bytesOf(notice);
        if (bytes > roomBytes) {
            throw new Fault(
                    ErrorClass.TRUNCATE,
                    "rank " + source + " sends " + bytes + " bytes, but its block has room for " + roomBytes
                            + "; give a receive count that is at least the send count");
        } else if (bytes > 0) {
            TypeCheck.check(source, TYPES[(int) (notice % TYPES.length)], expected);
        }
    }

    private static long notice(long bytes, DataType type) {
        return bytes * TYPES.length + type.ordinal();
    }

    private static long bytesOf(long notice) {
        return notice / TYPES.length;
    }

    private static Span scratch(long bytes) {
        return Translation.scratch(DataType.UINT8, bytes);
    }
}
