package io.jccl.internal.connection;

import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/** The receiving end of an ordered stream of messages. It hands each over in pieces, where they lie, and never blocks. */
public abstract class RecvConnection {
    /** For {@link #poll}: there is no place where the message could go directly. */
    public static final long NOWHERE = 0;

    protected long pieceAddress;
    protected int pieceOffset;
    protected int pieceBytes;

    /** The header of the current message, or null if that has not come. Only for a message that has one. */
    public abstract @Nullable Header header();

    /** The same, looking up to {@code spins} more times. Here that costs a fraction of coming back for it. */
    public final @Nullable Header header(int spins) {
        Header header = header();
        for (int spin = 0; header == null && spin < spins; spin++) {
            header = header();
        }
        return header;
    }

    /**
     * Returns whether the next piece of the current message is ready.
     *
     * @param bytes the message's exact length
     * @param directAddress where the message may be put in one go, if the inlet would otherwise have to stage it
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
