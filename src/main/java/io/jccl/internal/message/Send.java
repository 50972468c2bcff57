package io.jccl.internal.message;

import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.internal.link.Links;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.proxy.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A send in any mode. */
public final class Send extends Message {
    SendMode mode = SendMode.STANDARD;

    private @Nullable Arena copyArena;

    public void arm(Span data, int peer, int tag, SendMode sendMode, boolean callerWaits) {
        arm(peer, tag);
        mode = sendMode;
        bytes = data.segment().byteSize();
        region.bind(data.segment(), callerWaits);
    }

    /** Whether the payload goes with the envelope, without waiting for a receive. */
    boolean isEager() {
        return bytes <= Links.EAGER_BYTES && mode != SendMode.SYNCHRONOUS;
    }

    /** A send of a private copy of this one's payload, for which nobody waits. */
    public Send detachedCopy() {
        Send copy = new Send();
        copy.arm(peer, tag);
        copy.mode = SendMode.BUFFERED;
        copy.bytes = bytes;
        copy.takePayloadOf(this);
        return copy;
    }

    /** Copies a payload into memory of its own, so that the user may have theirs back. */
    @SuppressWarnings("MustBeClosedChecker") // It is closed when the send ends.
    void takePayloadOf(Send original) {
        // Long copies are freed promptly, and do not count against the heap.
        Arena arena = bytes > Links.EAGER_BYTES ? Arena.ofShared() : null;
        try {
            MemorySegment memory = arena == null ? MemorySegment.ofArray(new byte[(int) bytes]) : arena.allocate(bytes);
            Region copy = new Region();
            copy.bind(memory, true);
            Region.copy(original.region, 0, copy, 0, bytes);
            region.bind(memory, true);
            copyArena = arena;
        } catch (MemoryGoneException gone) {
            if (arena != null) {
                arena.close();
            }
            throw gone;
        }
    }

    /** Ends the send, when no transport is using its memory. */
    void end(@Nullable Failure failure) {
        if (copyArena != null) {
            copyArena.close();
            copyArena = null;
        }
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
