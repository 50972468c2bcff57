package io.jccl.array;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.TruncationException;

/**
 * The type and length of the entries in one call of a {@link Ghosts}, on which peers must agree.
 *
 * <p>The format is part of each message's tag, so no rank takes data in a format that it does not expect. A rank that
 * changes its format first sends its peers an empty notice, and expects the same notice as the next message from each.
 * Peers exchange a message in every call, even an empty one, so a rank that changed alone finds out.
 *
 * @param length the elements in an entry
 */
record EntryFormat(DataType type, long length) {
    private static final Span NOTHING = Span.of(new byte[0]);
    private static final int TYPES = DataType.values().length;
    private static final int PURPOSES = Purpose.values().length;

    /** What a message is for. */
    enum Purpose {
        NOTICE,
        FILL,
        COMBINE
    }

    @SuppressWarnings("EnumOrdinal")
    int tag(Communicator communicator, Purpose purpose) {
        int lengths = communicator.maxTag() / TYPES / PURPOSES;
        return ((int) (length % lengths) * TYPES + type.ordinal()) * PURPOSES + purpose.ordinal();
    }

    /** Tells the peers that this format holds from now on, without waiting. If one disagrees, the communicator is aborted. */
    void announce(Communicator communicator, int[] peers) {
        int tag = tag(communicator, Purpose.NOTICE);
        for (int peer : peers) {
            Request theirs = communicator.async().recv(NOTHING, peer, Communicator.ANY_TAG);
            var _ = theirs.toFuture().whenComplete((_, failure) -> {
                // Any other failure also ends the call's own messages, with its true cause.
                if (failure == null ? theirs.status().tag() != tag : failure instanceof TruncationException) {
                    communicator.abort("rank " + communicator.rank() + " passed Ghosts entries of " + length + " "
                            + type + ", but rank " + peer
                            + " did not; pass spans of one type and entry length on every rank");
                }
            });
            Request _ = communicator.async().send(NOTHING, peer, tag);
        }
    }
}
