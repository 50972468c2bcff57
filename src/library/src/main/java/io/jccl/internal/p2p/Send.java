package io.jccl.internal.p2p;

import io.jccl.api.DataType;
import io.jccl.api.SendMode;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.Checksum;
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

    /** Whether its payload is handed to MPI without a go-ahead, by {@link SentAhead}. */
    boolean ahead;

    /** Whether it is to copy its payload as it starts, because what follows it overwrites that. */
    public boolean copiesFirst;

    /** The user's memory, while a copy stands in for it. */
    private Region original = Region.NONE;

    /** Under {@code strict}, the checksum of the payload at the start, to find out whether the program changes it meanwhile. */
    private @Nullable Checksum checksum;

    private boolean changed;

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
    public boolean isEager() {
        return bytes <= Connections.EAGER_BYTES && mode != SendMode.SYNCHRONOUS;
    }

    @Override
    public Region source() {
        return region;
    }

    public boolean isBuffered() {
        return mode == SendMode.BUFFERED;
    }

    /** A short send is delivered even after {@code close()} has failed its request, so it keeps its copy, or the proof that its arena closed. */
    @Override
    public void unbind() {
        if (copy != null) {
            original = repeats ? original : Region.NONE;
        } else if (isMemoryAlive()) {
            super.unbind();
        }
    }

    /** Takes the checksum or the copy that this start needs. */
    void begin() {
        stage = Stage.QUEUED;
        changed = false;
        checksum = origin == null || isBuffered() ? null : new Checksum(region);
        if (copiesFirst) {
            copiesFirst = false;
            copyPayload();
        }
    }

    /** Goes on from a copy, so that the user's memory may change. Returns false if it is too late for that. */
    public boolean letGoOfMemory() {
        try {
            if (stage != Stage.STREAMING) {
                copyPayload();
            }
        } catch (MemoryGoneException gone) {
            Log.debug(this + " cannot be copied, and fails when its turn comes: " + gone.getMessage());
        }
        return stage != Stage.STREAMING;
    }

    /** A send of a private copy of this one's payload, for which nobody waits. */
    Send detachedCopy() {
        Send detached = new Send().bind(region, type, peer, tag, SendMode.BUFFERED);
        detached.label = label;
        detached.start(new Completion());
        detached.copyPayload();
        return detached;
    }

    private void copyPayload() {
        if (copy != null) {
            return;
        }
        compareChecksum();
        Staging block = Staging.borrow(bytes);
        try {
            region.copyTo(0, block.address(), bytes);
        } catch (MemoryGoneException gone) {
            Staging.giveBack(block);
            throw gone;
        }
        original = region;
        region = block.region();
        copy = block;
    }

    /** Keeps the payload alive when the send ends while MPI may still be reading it. */
    void leaveMemoryTo(Leftovers leftovers) {
        leftovers.keep(copy != null ? copy : region);
        copy = null;
    }

    private void compareChecksum() {
        changed |= checksum != null && checksum.differsFrom(region);
        checksum = null;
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
        if (copy != null) {
            Staging.giveBack(copy);
            copy = null;
            region = original;
            original = Region.NONE;
        }
        if (failure == null && !isDone()) {
            compareChecksum();
        }
        finish(failure == null && changed ? Failure.of(this + " failed: " + Checksum.CHANGED) : failure);
    }

    @Override
    boolean isAwaited() {
        return !isBuffered() && !isDone();
    }

    @Override
    public String toString() {
        return "the send of " + bytes + " bytes to rank " + peer + " with " + tagText();
    }
}
