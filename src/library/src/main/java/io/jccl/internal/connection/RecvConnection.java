package io.jccl.internal.connection;

import io.jccl.internal.memory.Region;

/**
 * The receiving end of an ordered stream of messages. It never blocks, and gives the caller each payload's address
 * instead of a copy. A payload of up to {@link #inlineBytes} is inline, right behind its header. A longer one comes in
 * pieces.
 */
public abstract class RecvConnection {
    /** The {@code directAddress} of a message whose target has no native address. */
    public static final long NOWHERE = 0;

    public final int inlineBytes;
    protected long pieceAddress;
    protected int pieceOffset;
    protected int pieceBytes;

    protected RecvConnection(int inlineBytes) {
        this.inlineBytes = inlineBytes;
    }

    /**
     * Whether the next message's header has arrived. Ask only if that message has a header, and only until it is
     * released.
     */
    public abstract boolean hasHeader();

    /** Looks for the header up to so many times, and returns whether it has come. */
    public final boolean awaitHeader(int looks) {
        for (int look = 0; look < looks; look++) {
            if (hasHeader()) {
                return true;
            }
        }
        return false;
    }

    public abstract boolean isHeader(Header expected);

    public abstract Header readHeader(Header into);

    /** The address of the inline payload. */
    public abstract long inlineAddress();

    /** The first eight bytes of the inline payload. */
    public abstract long inlineWord();

    /** Consumes the header and an inline payload of this length. */
    public abstract void releaseInline(int bytes);

    /** Consumes the header of a message that comes in pieces. */
    public abstract void dropHeader();

    /**
     * Returns whether the next piece of the current message is ready.
     *
     * @param bytes the message's exact length
     * @param directAddress the message's target, which MPI may then write directly instead of staging; or {@link
     *     #NOWHERE}
     */
    public abstract boolean poll(int bytes, long directAddress);

    /** Consumes the piece, and returns whether it was the message's last. */
    public abstract boolean release();

    /** Abandons any receive in progress, and returns whether MPI may still write to its direct address. */
    public abstract boolean close();

    public final long pieceAddress() {
        return pieceAddress;
    }

    /** The piece's offset in its message, in bytes. */
    public final int pieceOffset() {
        return pieceOffset;
    }

    public final int pieceBytes() {
        return pieceBytes;
    }

    /** Stores the piece in a message that starts at {@code offsetBytes}, unless it was received right there. */
    public final void copyPiece(Region target, long offsetBytes) {
        long at = offsetBytes + pieceOffset;
        if (!target.isAddressable() || target.address(at) != pieceAddress) {
            target.copyFrom(pieceAddress, at, pieceBytes);
        }
    }
}
