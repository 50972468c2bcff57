package io.jccl.internal.connection.net;

/**
 * The word in a packet that introduces a part of a long message. The sender alone decides how a message is cut.
 *
 * <p>A message is either pieces that are {@link #COPIED} into packets, which need no handshake, or one bare payload.
 */
final class Piece {
    /** The piece's bytes follow in the packet. */
    static final int COPIED = 0;

    /** A few bytes may follow in the packet. The rest are an MPI message of their own, sent from the sender's staging. */
    static final int BARE = 1;

    /**
     * Like {@link #BARE}, but MPI reads the user's memory. A call that fails gives that memory back while MPI may still
     * be reading it, so the payload counts only once it is {@link #CONFIRMED}.
     */
    static final int ZERO_COPY = 2;

    /**
     * Follows a {@link #ZERO_COPY} payload that MPI finished reading before the sender's call ended, and which is
     * therefore intact.
     */
    static final int CONFIRMED = 3;

    private Piece() {}

    static long word(int kind, int bytes) {
        return (long) kind << Integer.SIZE | bytes;
    }

    static int kind(long word) {
        return (int) (word >>> Integer.SIZE);
    }

    static int bytes(long word) {
        return (int) word;
    }
}
