package io.jccl.internal.p2p;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.memory.Region;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes in envelopes, and brings each message together with its receive, whichever came first. */
final class Dispatcher {
    private static final RecvConnection[] CLOSED = {};

    private final Connections connections;
    private final MessageMatcher matcher;
    private final Endpoints endpoints;
    private final Loopback loopback;
    private RecvConnection @Nullable [] sources;
    private int nextSource;
    private boolean accepting = true;

    Dispatcher(Connections connections, MessageMatcher matcher, Endpoints endpoints, Loopback loopback) {
        this.connections = connections;
        this.matcher = matcher;
        this.endpoints = endpoints;
        this.loopback = loopback;
    }

    void onReceive(Receive receive) {
        UnexpectedMessage claimed = receive.claimed;
        receive.claimed = null;
        if (claimed != null) {
            deliver(claimed, receive);
            return;
        }
        UnexpectedMessage message = matcher.find(receive);
        if (message == null) {
            matcher.post(receive);
        } else if (isTakenBy(message, receive)) {
            matcher.take(message);
            handOver(message, receive);
        }
    }

    void onSendToSelf(Send send) {
        UnexpectedMessage message = loopback.send(send, matcher.newUnexpected());
        onMessage(message, matcher.takePosted(message.source, message.tag));
    }

    /** Returns whether one had come. Sources take turns, so that a busy one cannot starve a wildcard receive of the others. */
    boolean takeEnvelope() {
        RecvConnection[] all = sources == null ? openSources() : sources;
        for (int tried = 0; tried < all.length; tried++) {
            RecvConnection source = all[nextSource];
            nextSource = nextSource + 1 == all.length ? 0 : nextSource + 1;
            Header header = source.header();
            if (header != null
                    && source.poll(
                            Envelope.kind(header) == Envelope.EAGER ? (int) Envelope.bytes(header) : 0,
                            RecvConnection.NOWHERE)) {
                onEnvelope(header, source.pieceAddress());
                source.release();
                return true;
            }
        }
        return false;
    }

    /** From now on messages are counted, and dropped. */
    void stopAccepting() {
        accepting = false;
    }

    void close() {
        accepting = false;
        for (RecvConnection source : sources == null ? CLOSED : sources) {
            source.close();
        }
        sources = CLOSED;
    }

    private void onEnvelope(Header header, long payload) {
        Envelope kind = Envelope.kind(header);
        int source = Envelope.source(header);
        int tag = Envelope.tag(header);
        long bytes = Envelope.bytes(header);
        Endpoint endpoint = endpoints.of(source);
        endpoint.envelopesReceived++;
        if (kind == Envelope.CLEAR_TO_SEND) {
            endpoint.accepted(Envelope.id(header), bytes);
        }
        if (kind == Envelope.CLEAR_TO_SEND || kind == Envelope.VOID || !accepting) {
            return;
        }
        Receive receive = matcher.takePosted(source, tag);
        if (kind == Envelope.EAGER && receive != null && receive.purpose == Receive.Purpose.RECEIVE) {
            receive.match(source, tag, bytes);
            receive.store(Region.ADDRESSES, payload, 0, bytes);
            receive.finish(receive.outcome);
            return;
        }
        UnexpectedMessage message = matcher.newUnexpected();
        message.describe(kind, source, tag, bytes, Envelope.id(header));
        if (kind == Envelope.EAGER) {
            message.keepPayload(Region.ADDRESSES, payload);
        }
        onMessage(message, receive);
    }

    private void onMessage(UnexpectedMessage message, @Nullable Receive firstMatch) {
        for (Receive receive = firstMatch; receive != null; receive = matcher.takePosted(message.source, message.tag)) {
            if (isTakenBy(message, receive)) {
                handOver(message, receive);
                return;
            }
        }
        matcher.queue(message);
    }

    /** A plain probe only looks at the message, and ends here. */
    private static boolean isTakenBy(UnexpectedMessage message, Receive receive) {
        if (receive.purpose != Receive.Purpose.PROBE) {
            return true;
        }
        receive.match(message.source, message.tag, message.bytes);
        receive.finish(null);
        return false;
    }

    private void handOver(UnexpectedMessage message, Receive receive) {
        if (receive.purpose == Receive.Purpose.CLAIM) {
            receive.match(message.source, message.tag, message.bytes);
            receive.claimed = message;
            receive.finish(null);
        } else {
            deliver(message, receive);
        }
    }

    private void deliver(UnexpectedMessage message, Receive receive) {
        receive.match(message.source, message.tag, message.bytes);
        if (message.ownSend != null) {
            loopback.deliver(message.ownSend, receive);
        } else if (message.kind == Envelope.EAGER) {
            receive.store(message.payload, 0, 0, message.bytes);
            receive.finish(receive.outcome);
        } else {
            receive.id = message.id;
            receive.guarded = message.kind == Envelope.GUARDED_READY_TO_SEND;
            endpoints.post(receive);
        }
        matcher.recycle(message);
    }

    private RecvConnection[] openSources() {
        List<RecvConnection> opened = new ArrayList<>();
        for (int peer = 0; peer < connections.ranks(); peer++) {
            if (peer != connections.rank() && connections.isNear(peer)) {
                opened.add(connections.recvConnection(peer, Connections.NEAR_ENVELOPE_LANE));
            }
        }
        if (opened.size() < connections.ranks() - 1) {
            opened.add(connections.farEnvelopes());
        }
        sources = opened.toArray(CLOSED);
        return sources;
    }
}
