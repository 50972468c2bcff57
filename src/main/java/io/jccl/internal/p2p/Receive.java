package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Failure;
import org.jspecify.annotations.Nullable;

/** A receive, or a probe, which is a receive that stops once it is matched. */
public final class Receive extends Message {
    /** What happens to the message that it matches. */
    public enum Purpose {
        RECEIVE,
        PROBE,
        CLAIM
    }

    Purpose purpose = Purpose.RECEIVE;
    long capacityBytes;
    boolean posted;
    boolean cancelled;

    /** The message that a matched probe took, or that this receive is to get. */
    @Nullable
    UnexpectedMessage claimed;

    private Status status = new Status(Communicator.NO_RANK, Communicator.ANY_TAG, 0);

    public static Receive probe(Purpose purpose, int peer, int tag) {
        Receive probe = new Receive();
        probe.arm(peer, tag);
        probe.purpose = purpose;
        probe.markWanted();
        return probe;
    }

    public void arm(Span data, int peer, int tag, boolean callerWaits) {
        arm(peer, tag);
        if (callerWaits) {
            markWanted();
        }
        capacityBytes = data.segment().byteSize();
        region.bind(data.segment(), callerWaits);
    }

    /** Makes it a receive of the message that {@code probe} claimed, if there is a probe. */
    public void takeClaimOf(@Nullable Receive probe) {
        claimed = probe == null ? null : probe.claimed;
    }

    public Status status() {
        return status;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Ends a receive that has not been matched. */
    public void cancel() {
        cancelled = true;
        finish(null);
    }

    boolean matches(int source, int sentTag) {
        return (peer == source || peer == Communicator.ANY_SOURCE) && (tag == sentTag || tag == Communicator.ANY_TAG);
    }

    /** Binds it to a message. One that is too long is consumed without a byte of it being stored. */
    void match(int source, int sentTag, long sentBytes) {
        peer = source;
        tag = sentTag;
        bytes = sentBytes;
        // The last status usually fits again, so a loop of receives allocates nothing.
        if (status.source() != source || status.tag() != sentTag || status.byteSize() != sentBytes) {
            status = new Status(source, sentTag, sentBytes);
        }
        if (purpose == Purpose.RECEIVE && sentBytes > capacityBytes) {
            bytes = 0;
            outcome = Failure.of(this + " has room for " + capacityBytes + " bytes, but the message has " + sentBytes
                    + " bytes and was dropped; receive into a larger span, or probe first for its length");
        }
    }

    /** Stores some of the payload. If the arena has been closed the rest is still consumed, but dropped. */
    void store(Region source, long sourceOffsetBytes, long offsetBytes, long length) {
        try {
            if (outcome == null) {
                Region.copy(source, sourceOffsetBytes, region, offsetBytes, length);
            }
        } catch (MemoryGoneException gone) {
            noteMemoryGone(gone);
        }
    }

    @Override
    public String toString() {
        String source = peer == Communicator.ANY_SOURCE ? "any rank" : "rank " + peer;
        return (purpose == Purpose.RECEIVE ? "the receive from " : "the probe for a message from ") + source + " with "
                + tagText();
    }
}
