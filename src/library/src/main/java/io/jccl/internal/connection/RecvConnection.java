package io.jccl.internal.connection;

import io.jccl.internal.memory.Region;

/**
 * The receiving end of an ordered stream of messages. It hands each over where it lies, and never blocks. A message
 * of up to {@link #inlineBytes} lies right behind its header. Any other comes in pieces.
 */
public abstract class RecvConnection {
    /** For {@link #poll}: there is no place where the message could go directly. */
    public static final long NOWHERE = 0;

    public final int inlineBytes;
    protected long pieceAddress;
    protected int pieceOffset;
    protected int pieceBytes;

    protected RecvConnection(int inlineBytes) {
        this.inlineBytes = inlineBytes;
    }

    /** Whether the next message's header has come. Only for a message that has one, and until it is dropped. */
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

    /** Where the payload is that lies behind the header. */
    public abstract long inlineAddress();

    /** Its first eight bytes. */
    public abstract long inlineWord();

    /** Lets go of the header, and of a payload of this length behind it. */
    public abstract void releaseInline(int bytes);

    /** Lets go of a header whose message comes in pieces. */
    public abstract void dropHeader();

    /**
     * Returns whether the next piece of the current message is ready.
     *
     * @param bytes the message's exact length
     * @param directAddress where the message may be put in one go, if it would otherwise have to be staged
     */
    public abstract boolean poll(int bytes, long directAddress);

    /** Lets go of the piece, and returns whether it was the message's last. */
    public abstract boolean release();

    /** Gives up what is under way, and returns whether a direct address may still be written. */
    public abstract boolean close();

    public final long pieceAddress() {
        return pieceAddress;
    }

    /** Where in the message the piece belongs. */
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
