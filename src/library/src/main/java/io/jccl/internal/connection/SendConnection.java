package io.jccl.internal.connection;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of an ordered stream of messages to one peer. It takes one message at a time, and never blocks.
 *
 * <p>A message that has been accepted may not have left yet: it may be batched in a packet, or the receiver may still
 * have to read a zero-copy source. It has left, and needs nothing more from this rank, once it has been flushed and
 * {@link #oldestUnsent} is past its {@code sequence}. The caller chooses those sequence numbers, which must never
 * decrease.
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
     * Sends more of a message that goes in pieces. Call it with the same arguments until it is {@link Progress#DONE},
     * when the source may be reused.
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

    /** How many bytes of the current message's source are no longer needed. */
    public int bytesTaken() {
        return 0;
    }

    /** Whether a message that was accepted may not have left yet. */
    public final boolean holdsMessages() {
        return oldestHeld != ALL_SENT;
    }

    /** Sends the messages that have been batched. */
    public void flush() {}

    /**
     * Makes progress, and returns the sequence number of the oldest message that has not left, or {@link #ALL_SENT}.
     */
    public long oldestUnsent() {
        return oldestHeld;
    }

    /** Abandons any send in progress, and returns whether MPI may still read its source. */
    public abstract boolean close();
}
