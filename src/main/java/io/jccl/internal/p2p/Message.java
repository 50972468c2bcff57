package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Operation;
import org.jspecify.annotations.Nullable;

/** A point-to-point operation: a {@link Send} or a {@link Receive}. */
public abstract sealed class Message extends Operation<Message> permits Send, Receive {
    final Region region = new Region();

    /** As the user gave them, wildcards included, until a receive is matched. */
    int peer;

    int tag;

    /** The length of the payload that is to be streamed, and how much of it has been. */
    long bytes;

    long streamedBytes;

    /** The sender's name for the message. */
    long id;

    /** Whether the sender's memory may vanish, so that each chunk says whether it is good. */
    boolean guarded;

    /** What it will end with, once its part of the protocol is played out. */
    @Nullable
    Failure outcome;

    @Override
    public final boolean isMemoryAlive() {
        return region.isAlive();
    }

    /** Lets go of the user's memory. */
    public final void unbind() {
        region.unbind();
    }

    /** Whether a caller is waiting for it, as nobody is for a buffered send. */
    boolean isAwaited() {
        return !isDone();
    }

    /** Whom it waits for, or {@link Communicator#ANY_SOURCE}. */
    public final int peer() {
        return peer;
    }

    final void arm(int newPeer, int newTag) {
        rearm();
        peer = newPeer;
        tag = newTag;
        streamedBytes = 0;
        outcome = null;
    }

    final void noteMemoryGone(MemoryGoneException gone) {
        outcome = new Failure(Failure.Kind.OTHER, this + " failed: " + gone.getMessage(), gone.getCause());
    }

    final String tagText() {
        return tag == Communicator.ANY_TAG ? "any tag" : "tag " + tag;
    }
}
