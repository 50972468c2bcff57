package io.jccl.internal.p2p;

import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.memory.Region;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes in envelopes, and brings each message together with its receive, whichever came first. */
final class Dispatcher {

    private final Connections connections;
    private final MessageMatcher matcher;
    private final Endpoints endpoints;
    private final Loopback loopback;
    private final Header header = new Header();
    private final List<RecvConnection> sources = new ArrayList<>();

    /** The near peers that have yet to connect; null before anything has been looked for. */
    private @Nullable BitSet unconnected;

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
    @OutOfLine
    boolean takeEnvelope() {
        if (unconnected == null || !unconnected.isEmpty()) {
            acceptSources();
        }
        for (int tried = 0; tried < sources.size(); tried++) {
            nextSource = nextSource + 1 >= sources.size() ? 0 : nextSource + 1;
            RecvConnection source = sources.get(nextSource);
            if (source.hasHeader() && take(source)) {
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
        for (RecvConnection source : sources) {
            source.close();
        }
        sources.clear();
        unconnected = new BitSet();
    }

    private boolean take(RecvConnection source) {
        source.readHeader(header);
        int bytes = Envelope.kind(header) == Envelope.EAGER ? (int) Envelope.bytes(header) : 0;
        boolean inline = bytes <= source.inlineBytes;
        // Only in shared memory can an envelope be too long to be inline. It is then one piece, whose frame has the
        // header.
        if (!inline && !source.poll(bytes, RecvConnection.NOWHERE)) {
            return false;
        }
        onEnvelope(inline ? source.inlineAddress() : source.pieceAddress());
        if (inline) {
            source.releaseInline(bytes);
        } else {
            source.release();
        }
        return true;
    }

    private void onEnvelope(long payload) {
        Envelope kind = Envelope.kind(header);
        int source = Envelope.source(header);
        int tag = Envelope.tag(header);
        long bytes = Envelope.bytes(header);
        Endpoint endpoint = endpoints.of(source);
        endpoint.envelopesReceived++;
        if (kind == Envelope.CLEAR_TO_SEND) {
            endpoint.onClearToSend(Envelope.id(header), bytes);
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

    private void acceptSources() {
        if (unconnected == null) {
            unconnected = new BitSet();
            for (int peer = 0; peer < connections.ranks(); peer++) {
                unconnected.set(peer, peer != connections.rank() && connections.isNear(peer));
            }
            if (unconnected.cardinality() < connections.ranks() - 1) {
                sources.add(connections.farEnvelopes());
            }
        }
        for (int peer = unconnected.nextSetBit(0); peer >= 0; peer = unconnected.nextSetBit(peer + 1)) {
            RecvConnection source = connections.acceptFrom(peer, Connections.NEAR_ENVELOPE_LANE);
            if (source != null) {
                sources.add(source);
                unconnected.clear(peer);
            }
        }
    }
}
