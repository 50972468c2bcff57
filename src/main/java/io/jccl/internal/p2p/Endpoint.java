package io.jccl.internal.p2p;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Failure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This rank's point-to-point traffic with one peer, from the envelopes that it owes to the payloads in flight. */
final class Endpoint extends IntrusiveList.Item<Endpoint> {
    private final Connections connections;
    private final int peer;
    private final SendConnection envelopes;
    private final Header header = new Header();

    /** Sends to announce and receives to accept, in order. */
    private final IntrusiveList<Message> toPost = new IntrusiveList<>();

    private final IntrusiveList<Message> offered = new IntrusiveList<>();
    private @Nullable RendezvousSender outgoing;
    private @Nullable RendezvousReceiver incoming;

    /** The peer expects a payload that closing has dropped. It would take any later one for that, so none may follow. */
    private boolean streamBroken;

    long envelopesQueued;
    long envelopesReceived;
    boolean active;

    Endpoint(Connections connections, int peer) {
        this.connections = connections;
        this.peer = peer;
        this.envelopes = connections.sendConnection(
                peer, connections.isNear(peer) ? Connections.NEAR_ENVELOPE_LANE : Connections.FAR_ENVELOPE_LANE);
    }

    /** Queues a send's envelope, or a matched receive's go-ahead. */
    void post(Message message) {
        envelopesQueued++;
        if (message instanceof Send) {
            message.id = envelopesQueued;
            message.guarded = message.region.mayVanish();
        }
        toPost.add(message);
    }

    /** The peer's go-ahead. It wants nothing of a message that is empty or too long. */
    void accepted(long id, long wantedBytes) {
        Message send = offered.first();
        while (send != null && send.id != id) {
            send = send.next();
        }
        if (send != null) {
            offered.remove(send);
            stream((Send) send, wantedBytes);
        } else if (toPost.first() instanceof Send stillLeaving && stillLeaving.id == id) {
            // MPI may deliver an offer, and the answer too, before it reports that the offer has gone.
            stillLeaving.wantedBytes = wantedBytes;
        } else {
            streamBroken |= wantedBytes > 0;
        }
    }

    private void stream(Send send, long wantedBytes) {
        if (wantedBytes == 0 || streamBroken) {
            send.end(null);
        } else {
            outgoing = outgoing == null
                    ? new RendezvousSender(connections.sendConnection(peer, Connections.PAYLOAD_LANE))
                    : outgoing;
            outgoing.sends.add(send);
        }
    }

    boolean isIdle() {
        return toPost.isEmpty()
                && offered.isEmpty()
                && (outgoing == null || outgoing.sends.isEmpty())
                && (incoming == null || incoming.receives.isEmpty());
    }

    /** Whether a go-ahead could come, or room is needed that the peer may be waiting for too. */
    boolean needsEnvelopes() {
        return !offered.isEmpty() || !toPost.isEmpty();
    }

    boolean progress() {
        boolean moved = postEnvelopes();
        moved |= outgoing != null && outgoing.progress();
        moved |= incoming != null && incoming.progress();
        return moved;
    }

    void forEach(Consumer<Message> visitor) {
        toPost.forEach(visitor);
        offered.forEach(visitor);
        if (outgoing != null) {
            outgoing.sends.forEach(visitor);
        }
        if (incoming != null) {
            incoming.receives.forEach(visitor);
        }
    }

    /**
     * Fails what a caller waits for, and goes on with buffered sends and with the envelopes, which the peer will
     * count. Returns whether the peer may be left waiting for its half of a transfer.
     */
    boolean failAwaited(Failure failure) {
        boolean[] abandoned = {false};
        toPost.forEach(message -> {
            if (message instanceof Send send && send.isEager() && send.isAwaited()) {
                keepCopy(send);
            } else {
                abandoned[0] |= message.isAwaited();
            }
            failIfAwaited(message, failure);
        });
        offered.forEach(send -> {
            if (send.isAwaited()) {
                abandoned[0] = true;
                offered.remove(send);
                send.finish(failure);
            }
        });
        if (outgoing != null) {
            outgoing.sends.forEach(send -> abandoned[0] |= send.isAwaited());
        }
        if (incoming != null) {
            abandoned[0] |= !incoming.receives.isEmpty();
            incoming.close(failure);
            incoming = null;
        }
        if (outgoing != null && hasAwaited(outgoing.sends)) {
            streamBroken = true;
            outgoing.close(failure);
            outgoing = null;
            offered.drain(send -> ((Send) send).end(failure));
        }
        return abandoned[0];
    }

    /** Ends everything. */
    void close(Failure failure) {
        if (incoming != null) {
            incoming.close(failure);
            incoming = null;
        }
        if (outgoing != null) {
            outgoing.close(failure);
            outgoing = null;
        }
        envelopes.close();
        toPost.drain(message -> end(message, failure));
        offered.drain(message -> end(message, failure));
    }

    private boolean postEnvelopes() {
        boolean moved = false;
        for (Message message = toPost.first(); message != null; message = toPost.first()) {
            Progress progress =
                    message instanceof Send send ? announce(send) : sendBare(Envelope.CLEAR_TO_SEND, message);
            if (progress != Progress.DONE) {
                return moved || progress == Progress.MOVED;
            }
            moved = true;
            toPost.remove(message);
            afterEnvelope(message);
        }
        return moved;
    }

    private Progress announce(Send send) {
        if (!send.isEager()) {
            return sendBare(send.guarded ? Envelope.GUARDED_READY_TO_SEND : Envelope.READY_TO_SEND, send);
        }
        if (send.outcome == null) {
            try {
                Envelope.EAGER.write(header, connections.rank(), send.tag, send.bytes, send.id);
                return envelopes.send(header, send.region, 0, (int) send.bytes, ProtocolThresholds.ENVELOPE);
            } catch (MemoryGoneException gone) {
                send.noteMemoryGone(gone);
            }
        }
        return sendBare(Envelope.VOID, send);
    }

    private Progress sendBare(Envelope kind, Message message) {
        return envelopes.send(
                kind.write(header, connections.rank(), message.tag, message.bytes, message.id),
                Region.ADDRESSES,
                0,
                0,
                ProtocolThresholds.ENVELOPE);
    }

    private void afterEnvelope(Message message) {
        if (message.isDone()) {
            streamBroken |= message instanceof Send dropped && dropped.wantedBytes > 0;
            end(message, null);
        } else if (message instanceof Send send && send.wantedBytes != Send.NOT_ACCEPTED) {
            stream(send, send.wantedBytes);
        } else if (message instanceof Send send && !send.isEager()) {
            offered.add(send);
        } else if (message instanceof Receive && message.bytes > 0) {
            incoming = incoming == null
                    ? new RendezvousReceiver(connections.recvConnection(peer, Connections.PAYLOAD_LANE))
                    : incoming;
            incoming.receives.add(message);
        } else {
            end(message, message.outcome);
        }
    }

    private static void keepCopy(Send send) {
        try {
            send.takePayloadOf(send);
        } catch (MemoryGoneException gone) {
            Log.debug(send + " is dropped: " + gone.getMessage());
        }
    }

    private static void failIfAwaited(Message message, Failure failure) {
        if (message.isAwaited()) {
            message.finish(failure);
        }
    }

    private static boolean hasAwaited(IntrusiveList<Message> messages) {
        Message message = messages.first();
        while (message != null && !message.isAwaited()) {
            message = message.next();
        }
        return message != null;
    }

    private static void end(Message message, @Nullable Failure failure) {
        if (message instanceof Send send) {
            send.end(failure);
        } else {
            message.finish(failure);
        }
    }
}
