package io.jccl.internal.p2p;

import io.jccl.internal.concurrent.IntrusiveList;
import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.SendConnection;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.operation.Failure;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This rank's point-to-point traffic with one peer, from the envelopes that it owes to the payloads in flight. */
final class Endpoint extends IntrusiveList.Item<Endpoint> {
    private final Connections connections;
    private final int peer;
    private final Header header = new Header();

    private final SentAhead sentAhead;
    final Credit credit;

    /** Sends to announce, in order. */
    private final IntrusiveList<Message> toPost = new IntrusiveList<>();

    /** Receives to clear, in order. They do not wait behind sends that lack credit. */
    private final IntrusiveList<Message> toClear = new IntrusiveList<>();

    /** Whether the first queued send has taken its credit and begun to go out. No other envelope may be sent until it has gone. */
    private boolean posting;

    private long reportInEnvelope;
    private long envelopesSent;

    /** Whether the first send waits for credit. */
    boolean starved;

    /** Messages that will be finished as soon as MPI has sent the packet with their envelope. */
    private final IntrusiveList<Message> leaving = new IntrusiveList<>();

    /** Sends that wait for the peer's go-ahead. */
    private final IntrusiveList<Message> announced = new IntrusiveList<>();

    /** An index of {@link #announced}, made once a go-ahead comes out of order. */
    private @Nullable Map<Long, Message> announcedById;

    private @Nullable SendConnection envelopes;
    private @Nullable RendezvousSender outgoing;
    private @Nullable RendezvousReceiver incoming;

    /** Set when closing drops a payload that the peer expects. No more may be sent, as the peer would mistake the next for it. */
    private boolean streamBroken;

    /** The connection that the peer's last envelope came by. */
    @Nullable
    RecvConnection source;

    long envelopesQueued;
    long envelopesReceived;
    boolean active;

    Endpoint(Connections connections, SentAhead sentAhead, int peer) {
        this.sentAhead = sentAhead;
        this.credit = new Credit(connections.ranks());
        this.connections = connections;
        this.peer = peer;
    }

    int peer() {
        return peer;
    }

    /** Queues a send's envelope, or a matched receive's go-ahead. */
    void post(Message message) {
        message.stage = Message.Stage.QUEUED;
        envelopesQueued++;
        if (message instanceof Send) {
            message.id = envelopesQueued;
            message.guarded = message.region.mayVanish();
            toPost.add(message);
        } else {
            toClear.add(message);
        }
    }

    /** The same for a send, whose envelope goes out at once if it is eager, has credit, and nothing is queued ahead of it. */
    void sendOrPost(Send send) {
        if (envelopes == null
                || !toPost.isEmpty()
                || !toClear.isEmpty()
                || !send.isEager()
                || !credit.allows(send.bytes)) {
            post(send);
            return;
        }
        takeCredit(send);
        if (sendEnvelope(envelopes, send) == Progress.DONE) {
            envelopesQueued++;
            afterEnvelope(send, envelopes.holdsMessages());
        } else {
            post(send);
            posting = true;
        }
    }

    /** Whether the peer may need more from this rank before it has all the envelopes that are queued. */
    boolean owesEnvelopes() {
        return !toPost.isEmpty();
    }

    /** Acts on the peer's go-ahead. {@code wantedBytes} is 0 if the message is empty, or does not fit the receive. */
    void onClearToSend(long id, long wantedBytes) {
        Message send = announced.first();
        if (announcedById != null || (send != null && send.id != id)) {
            send = takeOutOfOrder(id);
        }
        if (send == null) {
            streamBroken |= wantedBytes > 0;
            return;
        }
        announced.remove(send);
        if (wantedBytes == 0 || streamBroken) {
            send.end(null);
        } else {
            outgoing = outgoing == null
                    ? new RendezvousSender(
                            connections.connectTo(peer, Connections.PAYLOAD_LANE), connections.leftovers())
                    : outgoing;
            send.stage = Message.Stage.STREAMING;
            outgoing.sends.add(send);
        }
    }

    boolean isIdle() {
        return !needsEnvelopes()
                && (outgoing == null || outgoing.sends.isEmpty())
                && (incoming == null || incoming.receives.isEmpty());
    }

    /** Whether this rank must keep reading envelopes: for a go-ahead, or so that two ranks with full FIFOs do not deadlock. */
    boolean needsEnvelopes() {
        return !announced.isEmpty()
                || !toPost.isEmpty()
                || !toClear.isEmpty()
                || (envelopes != null && envelopes.holdsMessages());
    }

    boolean progress() {
        boolean moved = postEnvelopes();
        moved |= outgoing != null && outgoing.progress();
        moved |= incoming != null && incoming.progress();
        return moved;
    }

    void forEach(Consumer<Message> visitor) {
        toPost.forEach(visitor);
        toClear.forEach(visitor);
        leaving.forEach(visitor);
        announced.forEach(visitor);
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
        boolean abandoned = !toClear.isEmpty();
        toClear.forEach(receive -> receive.finish(failure));
        announcedById = null;
        for (Message message = toPost.first(); message != null; message = message.next()) {
            if (message.isAwaited()) {
                if (message instanceof Send send && send.isEager()) {
                    var _ = send.letGoOfMemory();
                } else {
                    abandoned = true;
                }
                message.finish(failure);
            }
        }
        endAwaited(leaving, failure);
        abandoned |= endAwaited(announced, failure);
        if (incoming != null) {
            abandoned |= !incoming.receives.isEmpty();
            incoming.close(failure);
            incoming = null;
        }
        if (outgoing != null && hasAwaited(outgoing.sends)) {
            abandoned = true;
            streamBroken = true;
            outgoing.close(failure);
            outgoing = null;
            Message.endAll(announced, failure);
        }
        return abandoned;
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
        if (envelopes != null) {
            envelopes.close();
        }
        starved = false;
        announcedById = null;
        Message.endAll(toPost, failure);
        Message.endAll(toClear, failure);
        Message.endAll(leaving, failure);
        Message.endAll(announced, failure);
    }

    private boolean postEnvelopes() {
        if (envelopes == null) {
            envelopes = connections.connectTo(
                    peer, connections.isNear(peer) ? Connections.NEAR_ENVELOPE_LANE : Connections.FAR_ENVELOPE_LANE);
        }
        boolean moved = false;
        for (Message message = nextToPost(); message != null; message = nextToPost()) {
            Progress progress = sendEnvelope(envelopes, message);
            moved |= progress != Progress.IDLE;
            if (progress != Progress.DONE) {
                break;
            }
            posting = false;
            (message instanceof Send ? toPost : toClear).remove(message);
            afterEnvelope(message, envelopes.holdsMessages());
        }
        envelopes.flush();
        long oldestUnsent = envelopes.oldestUnsent();
        for (Message message = leaving.first();
                message != null && message.sequence < oldestUnsent;
                message = leaving.first()) {
            leaving.remove(message);
            message.end(message.outcome);
            moved = true;
        }
        return moved;
    }

    private @Nullable Message nextToPost() {
        if (posting || !toClear.isEmpty()) {
            return posting ? toPost.first() : toClear.first();
        }
        Send send = (Send) toPost.first();
        starved = send != null && send.isEager() && !credit.allows(send.bytes);
        posting = send != null && !starved;
        if (send != null && posting && send.isEager()) {
            takeCredit(send);
        }
        return posting ? send : null;
    }

    private void takeCredit(Send send) {
        credit.onSent(send.bytes);
        reportInEnvelope = credit.reportInPassing();
    }

    private @Nullable Message takeOutOfOrder(long id) {
        if (announcedById == null) {
            Map<Long, Message> byId = new HashMap<>();
            announced.forEach(send -> byId.put(send.id, send));
            announcedById = byId;
        }
        Message send = announcedById.remove(id);
        announcedById = announcedById.isEmpty() ? null : announcedById;
        return send;
    }

    private Progress sendEnvelope(SendConnection connection, Message message) {
        Envelope kind = message.envelope();
        message.sequence = envelopesSent + 1;
        kind.write(header, connections.rank(), message, kind == Envelope.EAGER ? reportInEnvelope : message.id);
        try {
            int bytes = kind == Envelope.EAGER ? (int) message.bytes : 0;
            if (bytes > connection.inlineBytes) {
                return connection.send(message.sequence, header, message.region, 0, bytes, ProtocolThresholds.ENVELOPE);
            }
            return connection.sendInline(message.sequence, header, message.region, 0, bytes)
                    ? Progress.DONE
                    : Progress.IDLE;
        } catch (MemoryGoneException gone) {
            // The peer counts envelopes, so a void one is sent in this one's place. That needs no credit.
            credit.refund(message.bytes);
            reportInEnvelope = 0;
            message.noteMemoryGone(gone);
            return Progress.MOVED;
        }
    }

    private void afterEnvelope(Message message, boolean held) {
        envelopesSent++;
        credit.onReported(reportInEnvelope);
        if (message.isDone()) {
            message.end(null);
        } else if (message instanceof Send send && send.ahead) {
            sentAhead.send(send);
        } else if (message instanceof Send send && !send.isEager()) {
            send.stage = Message.Stage.ANNOUNCED;
            announced.add(send);
            if (announcedById != null) {
                announcedById.put(send.id, send);
            }
        } else if (message instanceof Receive && message.bytes > 0) {
            incoming = incoming == null ? new RendezvousReceiver(connections, peer) : incoming;
            message.stage = Message.Stage.STREAMING;
            incoming.receives.add(message);
        } else if (held) {
            message.stage = Message.Stage.LEAVING;
            leaving.add(message);
        } else {
            message.end(message.outcome);
        }
    }

    /** Returns whether there were any. */
    private static boolean endAwaited(IntrusiveList<Message> messages, Failure failure) {
        boolean any = false;
        for (Message message = messages.first(); message != null; ) {
            Message next = message.next();
            if (message.isAwaited()) {
                any = true;
                messages.remove(message);
                message.end(failure);
            }
            message = next;
        }
        return any;
    }

    private static boolean hasAwaited(IntrusiveList<Message> messages) {
        Message message = messages.first();
        while (message != null && !message.isAwaited()) {
            message = message.next();
        }
        return message != null;
    }
}
