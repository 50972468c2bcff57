package io.jccl.internal.p2p;

import io.jccl.api.DataType;
import io.jccl.api.SendMode;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Failure;
import org.jspecify.annotations.Nullable;

/** A send in any mode. */
public final class Send extends Message {

    SendMode mode = SendMode.STANDARD;

    private @Nullable Staging copy;

    /** Whether its payload goes as {@link SentAhead} has it. */
    boolean ahead;

    public Send bind(Region data, DataType sentType, int to, int sentTag, SendMode sendMode) {
        type = sentType;
        region = data;
        bytes = data.bytes();
        peer = to;
        tag = sentTag;
        mode = sendMode;
        return this;
    }

    /** Whether the payload goes with the envelope, without waiting for a receive. */
    boolean isEager() {
        return bytes <= Connections.EAGER_BYTES && mode != SendMode.SYNCHRONOUS;
    }

    /** A send of a private copy of this one's payload, for which nobody waits. */
    public Send detachedCopy() {
        Send detached = new Send().bind(region, type, peer, tag, SendMode.BUFFERED);
        detached.start(new Completion());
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
        region = block.region();
        copy = block;
    }

    @Override
    Envelope envelope() {
        if (isEager()) {
            return outcome == null ? Envelope.EAGER : Envelope.VOID;
        }
        return ahead ? Envelope.SENT_AHEAD : guarded ? Envelope.GUARDED_READY_TO_SEND : Envelope.READY_TO_SEND;
    }

    @Override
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
