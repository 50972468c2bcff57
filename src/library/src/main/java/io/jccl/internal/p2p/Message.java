package io.jccl.internal.p2p;

import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.trace.Tracer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A point-to-point operation: a {@link Send} or a {@link Receive}. */
public abstract sealed class Message extends Operation<Message> permits Send, Receive {
    /** Where it is on its way, and so in which list. The architecture page draws it. */
    enum Stage {
        /** It has not reached the mailbox. */
        NEW,
        /** A receive that waits for a message. */
        POSTED,
        /** A receive that has its message, and may be waiting for an earlier one to land in the same memory. */
        MATCHED,
        /** Its envelope waits for credit or for room: a send's own, or a receive's go-ahead. */
        QUEUED,
        /** Its envelope is in a packet that has not left. */
        LEAVING,
        /** A long send that waits for its receiver's go-ahead. */
        ANNOUNCED,
        /** Its payload is moving, and MPI may be using its memory. */
        STREAMING
    }

    Stage stage = Stage.NEW;
    Region region = Region.NONE;
    DataType type = DataType.INT8;

    /** Set for a request in a job that is traced. */
    private Tracer.@Nullable Rows trace;

    private long startNanos;

    /** As the user gave them, wildcards included, until a receive is matched. */
    int peer;

    int tag;

    /** The length of the payload that is to be streamed, and how much of it has been. */
    long bytes;

    long streamedBytes;

    /** The sender's name for the message. */
    long id;

    /** The number that its envelope has on its connection, or that a receive has among those posted. */
    long sequence;

    /** Whether the sender's memory may vanish, so that each chunk says whether it is good. */
    boolean guarded;

    /** A failure that is held back until the message has finished its part of the protocol, which the peer is counting on. */
    @Nullable
    Failure outcome;

    @Override
    public final boolean isMemoryAlive() {
        return region.isAlive();
    }

    @Override
    public void unbind() {
        region = repeats ? region : Region.NONE;
    }

    /** Whether a caller is waiting for it, as nobody is for a buffered send. */
    boolean isAwaited() {
        return !isDone();
    }

    /** Whether it has been given to the mailbox since it was started. */
    public final boolean isSubmitted() {
        return stage != Stage.NEW;
    }

    /** Whether it waits for nothing but a match, which no peer has promised. */
    public final boolean isUnmatched() {
        return stage == Stage.POSTED;
    }

    /** Whether both ranks have done their part, so that only time is needed for it to finish. */
    public final boolean isInTransit() {
        return stage == Stage.LEAVING || stage == Stage.STREAMING;
    }

    /** Whom it waits for, or {@link Communicator#ANY_SOURCE}. */
    public final int peer() {
        return peer;
    }

    @Override
    public final long payloadBytes() {
        return region.bytes();
    }

    @Override
    public final String describe(int ranks) {
        return toString();
    }

    @Override
    public void start(Completion completion) {
        super.start(completion);
        stage = Stage.NEW;
        streamedBytes = 0;
        outcome = null;
    }

    /** The library's own messages have the tags below the wildcard, which does not match them. */
    static boolean isPrivate(int tag) {
        return tag < Communicator.ANY_TAG;
    }

    public final boolean isPrivate() {
        return isPrivate(tag);
    }

    /** Whether it is the library's own wildcard probe, for which a message may rightly never come. */
    public final boolean listensForAnyPrivate() {
        return peer == Communicator.ANY_SOURCE && isPrivate(tag);
    }

    /** Records this start when it ends. */
    public final void traceIn(Tracer.Rows rows) {
        trace = rows;
        startNanos = System.nanoTime();
    }

    @Override
    public final void finish(@Nullable Failure failure) {
        if (trace != null && !isDone() && failure == null) {
            record(trace);
        }
        super.finish(failure);
    }

    private void record(Tracer.Rows rows) {
        Map<String, Object> details = Map.of(this instanceof Send ? "to" : "from", peer, "bytes", bytes);
        rows.span(
                Tracer.MESSAGES_ROW,
                startNanos,
                ((this instanceof Send ? "send " : "recv ") + label.text()).strip(),
                () -> details);
    }

    final void noteMemoryGone(MemoryGoneException gone) {
        outcome = new Failure(Failure.Kind.OTHER, this + " failed: " + gone.getMessage(), gone.getCause());
    }

    final String tagText() {
        String text = tag == Communicator.ANY_TAG
                ? "any tag"
                : isPrivate(tag) ? "the tag of a subset() or of values" : "tag " + tag;
        return text + Label.suffix(label.text());
    }

    /** The kind of envelope that it sends next. */
    abstract Envelope envelope();

    /** Ends it, when no transport is using its memory. */
    void end(@Nullable Failure failure) {
        finish(failure);
    }

    static void endAll(IntrusiveList<Message> messages, Failure failure) {
        for (Message message = messages.first(); message != null; message = messages.first()) {
            messages.remove(message);
            message.end(failure);
        }
    }
}
