package io.jccl.internal.p2p;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.net.Leftovers;
import io.jccl.internal.connection.shm.ShmSendConnection;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.operation.Failure;
import org.jspecify.annotations.Nullable;

/** The payloads that one peer has cleared this rank to send, streamed in that order. */
final class RendezvousSender {
    private static final int STAGED_CHUNK_BYTES = 1 << 20;

    /** Shared memory stages a piece at a time, so its chunks only limit how long one step takes. */
    private static final int SHM_CHUNK_BYTES = 32 << 20;

    /** What the header of a guarded chunk counts if the sender's memory has vanished. */
    static final long VANISHED = -1;

    final IntrusiveList<Message> sends = new IntrusiveList<>();

    private final SendConnection sendConnection;
    private final Leftovers leftovers;
    private final Header header = new Header();
    private @Nullable Staging guardedChunk;

    /** Whether the connection has taken the current chunk, and may still be holding it. */
    private boolean chunkTaken;

    RendezvousSender(SendConnection sendConnection, Leftovers leftovers) {
        this.leftovers = leftovers;
        this.sendConnection = sendConnection;
    }

    /** The length of a payload's next chunk. Sender and receiver both use this, so they need not tell each other. */
    static int nextChunkBytes(Message message, boolean sharesMemory) {
        int chunkBytes = sharesMemory && !message.guarded ? SHM_CHUNK_BYTES : STAGED_CHUNK_BYTES;
        return (int) Math.min(chunkBytes, message.bytes - message.streamedBytes);
    }

    boolean progress() {
        Progress progress = sendChunk();
        if (progress == Progress.DONE) {
            // Offer the next chunk at once, so that in an exchange both ranks
            // copy at the same time rather than in turn.
            sendChunk();
        }
        return progress != Progress.IDLE;
    }

    private Progress sendChunk() {
        Send send = (Send) sends.first();
        if (send == null) {
            return Progress.IDLE;
        }
        int bytes = nextChunkBytes(send, sendConnection instanceof ShmSendConnection);
        Progress progress = Progress.IDLE;
        if (!chunkTaken) {
            progress = send.guarded
                    ? sendGuarded(send, bytes)
                    : sendConnection.send(0, null, send.region, send.streamedBytes, bytes, ProtocolThresholds.PAYLOAD);
            sendConnection.flush();
            chunkTaken = progress == Progress.DONE;
        }
        if (sendConnection.oldestUnsent() != SendConnection.ALL_SENT || !chunkTaken) {
            return progress == Progress.IDLE ? progress : Progress.MOVED;
        }
        chunkTaken = false;
        Staging.giveBack(guardedChunk);
        guardedChunk = null;
        send.streamedBytes += bytes;
        if (send.streamedBytes == send.bytes || send.outcome != null) {
            sends.remove(send);
            send.end(send.outcome);
        }
        return Progress.DONE;
    }

    void close(Failure failure) {
        Send current = (Send) sends.first();
        if (sendConnection.close() && current != null) {
            leftovers.keep(guardedChunk);
            current.leaveMemoryTo(leftovers);
            sends.remove(current);
            current.end(guardedChunk == null && leftovers.endangersUserMemory() ? failure.withBufferInUse() : failure);
        } else {
            Staging.giveBack(guardedChunk);
        }
        guardedChunk = null;
        Message.endAll(sends, failure);
    }

    // A chunk is copied whole before it is announced, so the receiver never gets half of one.
    private Progress sendGuarded(Send send, int bytes) {
        if (guardedChunk == null) {
            guardedChunk = Staging.borrow(bytes);
            try {
                send.region.copyTo(send.streamedBytes, guardedChunk.address(), bytes);
            } catch (MemoryGoneException gone) {
                send.noteMemoryGone(gone);
            }
        }
        boolean good = send.outcome == null;
        header.set(0, 0, good ? bytes : VANISHED, send.id);
        if (!good) {
            return sendConnection.sendInline(0, header, Region.NONE, 0, 0) ? Progress.DONE : Progress.IDLE;
        }
        return sendConnection.send(
                0, header, Region.ADDRESSES, guardedChunk.address(), bytes, ProtocolThresholds.PAYLOAD);
    }
}
