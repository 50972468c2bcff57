package io.jccl.internal.message;

import io.jccl.internal.link.Handling;
import io.jccl.internal.link.Header;
import io.jccl.internal.link.Links;
import io.jccl.internal.link.Outlet;
import io.jccl.internal.link.Progress;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.memory.Region;
import io.jccl.internal.proxy.Chain;
import io.jccl.internal.proxy.Failure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This rank's point-to-point traffic with one peer, from the envelopes that it owes to the payloads in flight. */
final class Correspondent extends Chain.Item<Correspondent> {
    private final Links links;
    private final int peer;
    private final Outlet envelopes;
    private final Header header = new Header();

    /** Sends to announce and receives to accept, in order. */
    private final Chain<Message> toPost = new Chain<>();

    private final Chain<Message> offered = new Chain<>();
    private @Nullable Outgoing outgoing;
    private @Nullable Incoming incoming;

    /** The peer expects a payload that closing has dropped. It would take any later one for that, so none may follow. */
    private boolean streamBroken;

    long envelopesQueued;
    long envelopesReceived;
    boolean active;

    Correspondent(Links links, int peer) {
        this.links = links;
        this.peer = peer;
        this.envelopes = links.outlet(peer, links.isNear(peer) ? Links.NEAR_ENVELOPE_LANE : Links.FAR_ENVELOPE_LANE);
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
            outgoing = outgoing == null ? new Outgoing(links.outlet(peer, Links.PAYLOAD_LANE)) : outgoing;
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
            Progress progress = message instanceof Send send ? announce(send) : sendBare(Envelope.ACCEPT, message);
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
            return sendBare(send.guarded ? Envelope.GUARDED_OFFER : Envelope.OFFER, send);
        }
        if (send.outcome == null) {
            try {
                Envelope.EAGER.write(header, links.rank(), send.tag, send.bytes, send.id);
                return envelopes.send(header, send.region, 0, (int) send.bytes, Handling.ENVELOPE);
            } catch (MemoryGoneException gone) {
                send.noteMemoryGone(gone);
            }
        }
        return sendBare(Envelope.VOID, send);
    }

    private Progress sendBare(Envelope kind, Message message) {
        return envelopes.send(
                kind.write(header, links.rank(), message.tag, message.bytes, message.id),
                Region.ADDRESSES,
                0,
                0,
                Handling.ENVELOPE);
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
            incoming = incoming == null ? new Incoming(links.inlet(peer, Links.PAYLOAD_LANE)) : incoming;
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

    private static boolean hasAwaited(Chain<Message> messages) {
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
