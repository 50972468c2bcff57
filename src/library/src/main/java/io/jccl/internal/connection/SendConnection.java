package io.jccl.internal.connection;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of an ordered stream of messages to one peer. It takes one at a time, and never blocks.
 *
 * <p>It may gather headers and short messages in a packet, or lend a source that stays untouched. They have left, so that their receiver needs nothing more
 * from this rank, only when they have been flushed and {@link #oldestUnsent} has passed them. Each has a
 * {@code sequence}: the caller's number for it, never less than that of the one before.
 */
public abstract class SendConnection {
    public static final long ALL_SENT = Long.MAX_VALUE;

    /** The longest payload that goes right behind its header. The receiving end has the same. */
    public final int inlineBytes;

    protected long oldestHeld = ALL_SENT;

    protected SendConnection(int inlineBytes) {
        this.inlineBytes = inlineBytes;
    }

    /** Copies a header and a payload of up to {@link #inlineBytes}, or returns false if there is no room for now. */
    public abstract boolean sendInline(long sequence, Header header, Region source, long offsetBytes, int bytes);

    /**
     * Moves on a message that its receiver takes in pieces. Call it with the same arguments until it is
     * {@link Progress#DONE}, when the source may be reused.
     *
     * @param header null if the receiver expects none
     * @param bytes not zero
     */
    public abstract Progress send(
            long sequence,
            @Nullable Header header,
            Region source,
            long offsetBytes,
            int bytes,
            ProtocolThresholds thresholds);

    /** How much of the message under way it no longer needs the source for. */
    public int bytesTaken() {
        return 0;
    }

    /** Whether anything that it has taken may not have left. */
    public final boolean holdsMessages() {
        return oldestHeld != ALL_SENT;
    }

    /** Sends off what it has gathered. */
    public void flush() {}

    /** Makes progress, and returns the sequence of the oldest message that has not left, or {@link #ALL_SENT}. */
    public long oldestUnsent() {
        return oldestHeld;
    }

    /** Gives up what is under way, and returns whether a source's own memory may still be read. */
    public abstract boolean close();
}
