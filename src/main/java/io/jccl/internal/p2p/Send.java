package io.jccl.internal.p2p;

import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.operation.Failure;
import org.jspecify.annotations.Nullable;

/** A send in any mode. */
public final class Send extends Message {
    static final long NOT_ACCEPTED = -1;

    SendMode mode = SendMode.STANDARD;

    /** What the receiver asked for, if its answer came while the offer was still leaving. */
    long wantedBytes = NOT_ACCEPTED;

    private @Nullable Staging copy;

    public void arm(Span data, int peer, int tag, SendMode sendMode, boolean callerWaits) {
        arm(peer, tag);
        mode = sendMode;
        markWanted();
        wantedBytes = NOT_ACCEPTED;
        bytes = data.segment().byteSize();
        region.bind(data.segment(), callerWaits);
    }

    /** Whether the payload goes with the envelope, without waiting for a receive. */
    boolean isEager() {
        return bytes <= Connections.EAGER_BYTES && mode != SendMode.SYNCHRONOUS;
    }

    /** A send of a private copy of this one's payload, for which nobody waits. */
    public Send detachedCopy() {
        Send detached = new Send();
        detached.arm(peer, tag);
        detached.mode = SendMode.BUFFERED;
        detached.bytes = bytes;
        detached.takePayloadOf(this);
        return detached;
    }

    /** Copies a payload into memory of its own, so that the user's may change. */
    public void takePayloadOf(Send original) {
        Staging block = Staging.borrow(bytes);
        try {
            original.region.copyTo(0, block.address(), bytes);
        } catch (MemoryGoneException gone) {
            Staging.giveBack(block);
            throw gone;
        }
        Staging.giveBack(copy);
        region.bind(block.segment(), true);
        copy = block;
    }

    /** Ends the send, when no transport is using its memory. */
    void end(@Nullable Failure failure) {
        Staging.giveBack(copy);
        copy = null;
        finish(failure);
    }

    @Override
    boolean isAwaited() {
        return mode != SendMode.BUFFERED && !isDone();
    }

    @Override
    public String toString() {
        return "the send of " + bytes + " bytes to rank " + peer + " with " + tagText();
    }
}
