package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Status;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.reduce.Types;
import org.jspecify.annotations.Nullable;

/** A receive, or a probe, which is a receive that stops once it is matched. */
public final class Receive extends Message {
    /** What happens to the message that it matches. */
    public enum Purpose {
        RECEIVE,
        PROBE,
        CLAIM
    }

    private static final Status NOTHING = new Status(Communicator.NO_RANK, Communicator.ANY_TAG, 0);

    Purpose purpose = Purpose.RECEIVE;

    /** Whether earlier receives of the same peer and tag have its memory too, so that their messages must land first. */
    public boolean overwrites;

    /** What it was asked for. A match replaces the wildcards in {@link #peer} and {@link #tag}. */
    private int wantedPeer;

    private int wantedTag;

    /** The message that a matched probe took, or that this receive is to get. */
    @Nullable
    UnexpectedMessage claimed;

    private Status status = NOTHING;

    public static Receive probe(Purpose purpose, int peer, int tag) {
        Receive probe = new Receive().bind(Region.NONE, DataType.INT8, peer, tag, null);
        probe.purpose = purpose;
        return probe;
    }

    /** With a {@code claim}, it receives the message that this probe claimed. */
    public Receive bind(Region data, DataType wantedType, int from, int sentTag, @Nullable Receive claim) {
        type = wantedType;
        region = data;
        wantedPeer = from;
        wantedTag = sentTag;
        peer = from;
        tag = sentTag;
        claimed = claim == null ? null : claim.claimed;
        return this;
    }

    @Override
    public void start(Completion completion) {
        super.start(completion);
        peer = wantedPeer;
        tag = wantedTag;
    }

    /** The number of the codec of the message that this probe has claimed, or 0. */
    public byte claimedCodec() {
        return claimed == null ? 0 : claimed.codec;
    }

    /** The type of the message that this probe has found. */
    public DataType probedType() {
        return type;
    }

    /** Whether it was given the message that a probe claimed, which it must then receive. */
    public boolean hasClaim() {
        return claimed != null;
    }

    public boolean isProbe() {
        return purpose != Purpose.RECEIVE;
    }

    public Status status() {
        return status;
    }

    /** Whether it asks for the same messages as another, and so is matched in call order with it. */
    public boolean asksLike(Receive other) {
        return claimed == null && wantedPeer == other.wantedPeer && wantedTag == other.wantedTag;
    }

    @Override
    public Region target(int rank) {
        return region;
    }

    @Override
    Envelope envelope() {
        return Envelope.CLEAR_TO_SEND;
    }

    boolean matches(int source, int sentTag) {
        return (peer == source || peer == Communicator.ANY_SOURCE)
                && (tag == sentTag || (tag == Communicator.ANY_TAG && !isPrivate(sentTag)));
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
        completion().setMatched(status);
        if (profileRow != null && purpose == Purpose.RECEIVE) {
            profileRow.bytes += sentBytes;
        }
        if (purpose == Purpose.RECEIVE && sentBytes > region.bytes()) {
            bytes = 0;
            outcome = new Failure(
                    Failure.Kind.TRUNCATION,
                    this + " has room for " + region.bytes() + " bytes, but the message has " + sentBytes
                            + " bytes and was dropped; receive into a larger span, or probe first for its length",
                    null);
        }
    }

    /** Fails a receive whose message has another type. Unless types must be exact, bytes and the other sign may pass. */
    void checkType(DataType sent) {
        boolean signOnly = sent.byteSize() == type.byteSize() && !Types.isFloating(sent) && !Types.isFloating(type);
        boolean passes = !label.exactTypes() && (signOnly || sent.byteSize() == 1 || type.byteSize() == 1);
        if (!passes && status.byteSize() > 0) {
            bytes = 0;
            outcome = new Failure(
                    Failure.Kind.WRONG_TYPE,
                    this + " takes " + type + ", but the message holds " + sent
                            + " and was dropped; use one type on both sides, or say that the bits are meant with Span.as",
                    null);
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
