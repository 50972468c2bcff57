package io.jccl.internal.p2p;

import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import io.jccl.internal.connection.Header;
import io.jccl.internal.connection.RecvConnection;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes in envelopes, and brings each message together with its receive, whichever came first. */
final class Dispatcher {
    final PostedReceives posted = new PostedReceives();
    final UnexpectedMessages unexpected = new UnexpectedMessages();
    final LandingOrder landing = new LandingOrder();

    /** The messages that a matched probe has taken, until they are received. */
    final UnexpectedMessages claimed = new UnexpectedMessages();

    /** The peers whose messages came after it had stopped accepting any. */
    final BitSet latecomers = new BitSet(0);

    private final Endpoints endpoints;
    private final Loopback loopback;
    private final SentAhead sentAhead;

    private final Connections connections;
    private final Header header = new Header();
    private final List<RecvConnection> sources = new ArrayList<>();
    private boolean listening;
    private int nextSource;
    private boolean accepting = true;
    private boolean closed;

    Dispatcher(Connections connections, Endpoints endpoints, Loopback loopback, SentAhead sentAhead) {
        this.connections = connections;
        this.endpoints = endpoints;
        this.loopback = loopback;
        this.sentAhead = sentAhead;
    }

    void onReceive(Receive receive) {
        UnexpectedMessage own = receive.claimed;
        receive.claimed = null;
        if (own != null) {
            claimed.remove(own);
            deliver(own, receive);
            return;
        }
        UnexpectedMessage message = unexpected.find(receive);
        if (message == null) {
            posted.add(receive);
        } else if (isTakenBy(message, receive)) {
            unexpected.remove(message);
            handOver(message, receive);
        }
    }

    void onSendToSelf(Send send) {
        UnexpectedMessage message = loopback.send(send, unexpected.blank());
        onMessage(message, posted.take(message.source, message.tag));
    }

    /** Goes on with the first receive that waits for its turn to land, and returns whether it could. */
    boolean landNext() {
        if (!(landing.waiting.first() instanceof Receive receive)
                || !landing.mayLand(requireNonNull(receive.claimed))) {
            return false;
        }
        UnexpectedMessage message = requireNonNull(receive.claimed);
        receive.claimed = null;
        landing.waiting.remove(receive);
        land(message, receive);
        return true;
    }

    /** Returns whether one had come. Sources take turns, so that a busy one cannot starve a wildcard receive of the others. */
    boolean takeEnvelope() {
        if (!closed && (!listening || connections.hasNewEnvelopeSources())) {
            connections.acceptEnvelopeSources(sources);
            listening = true;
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

    /** Fails the receives and drops the messages. Those that come from now on are dropped too. */
    void stopAccepting(Failure failure) {
        accepting = false;
        unexpected.clear();
        claimed.clear();
        Message.endAll(landing.waiting, failure);
        posted.failAll(failure);
        sentAhead.dropArrivals(failure);
    }

    void close() {
        closed = true;
        while (!sources.isEmpty()) {
            sources.removeLast().close();
        }
    }

    /** Takes the envelope whose header has come. Returns false if its payload has not. */
    boolean take(RecvConnection source) {
        source.readHeader(header);
        int bytes = Envelope.kind(header) == Envelope.EAGER ? (int) Envelope.bytes(header) : 0;
        boolean inline = bytes <= source.inlineBytes;
        // Only in shared memory can an envelope be too long to be inline.
        // It is then one piece, whose frame has the header.
        if (!inline && !source.poll(bytes, RecvConnection.NOWHERE)) {
            return false;
        }
        onEnvelope(source, inline ? source.inlineAddress() : source.pieceAddress());
        if (inline) {
            source.releaseInline(bytes);
        } else {
            source.release();
        }
        return true;
    }

    private void onEnvelope(RecvConnection connection, long payload) {
        Envelope kind = Envelope.kind(header);
        int source = Envelope.source(header);
        int tag = Envelope.tag(header);
        long bytes = Envelope.bytes(header);
        Endpoint endpoint = endpoints.of(source);
        endpoint.source = connection;
        endpoint.envelopesReceived += kind == Envelope.SENT_AHEAD ? 0 : 1;
        if (kind == Envelope.CLEAR_TO_SEND) {
            endpoint.onClearToSend(Envelope.id(header), bytes);
        } else if (kind == Envelope.EAGER && Envelope.id(header) != 0) {
            endpoint.credit.onReport(Envelope.id(header));
        }
        if (kind == Envelope.CLEAR_TO_SEND || kind == Envelope.VOID) {
            return;
        } else if (!accepting) {
            latecomers.set(source);
            return;
        }
        Receive receive = posted.take(source, tag);
        try {
            if (kind == Envelope.EAGER
                    && receive != null
                    && receive.purpose == Receive.Purpose.RECEIVE
                    && (!receive.overwrites || (landing.isClear() && landing.waiting.isEmpty()))) {
                match(receive, source, tag, Envelope.type(header), bytes);
                takeEager(receive, Region.ADDRESSES, payload, bytes);
            } else {
                onMessage(keep(kind, endpoint, payload), receive);
            }
        } catch (RuntimeException | Error thrown) {
            strand(receive);
            throw thrown;
        }
    }

    /** Remembers a receive that an error interrupted while it was in no list, so that failing the communicator still ends it. */
    private void strand(@Nullable Receive receive) {
        if (receive != null && !receive.isDone()) {
            endpoints.stranded = receive;
        }
    }

    private UnexpectedMessage keep(Envelope kind, Endpoint from, long payload) {
        UnexpectedMessage message = unexpected.blank();
        message.describe(
                kind,
                Envelope.source(header),
                Envelope.tag(header),
                Envelope.type(header),
                Envelope.bytes(header),
                Envelope.id(header));
        message.codec = Envelope.codec(header);
        if (kind == Envelope.EAGER) {
            message.keepPayload(Region.ADDRESSES, payload);
        } else if (kind == Envelope.SENT_AHEAD) {
            message.ahead = sentAhead.expect(from, message.source, message.bytes);
        }
        return message;
    }

    private void onMessage(UnexpectedMessage message, @Nullable Receive firstMatch) {
        for (Receive receive = firstMatch; receive != null; receive = posted.take(message.source, message.tag)) {
            if (isTakenBy(message, receive)) {
                handOver(message, receive);
                return;
            }
        }
        unexpected.add(message);
    }

    /** A plain probe only looks at the message, and ends here. */
    private static boolean isTakenBy(UnexpectedMessage message, Receive receive) {
        if (receive.purpose != Receive.Purpose.PROBE) {
            return true;
        }
        receive.type = message.type;
        receive.match(message.source, message.tag, message.bytes);
        receive.finish(null);
        return false;
    }

    private void handOver(UnexpectedMessage message, Receive receive) {
        if (receive.purpose == Receive.Purpose.CLAIM) {
            receive.match(message.source, message.tag, message.bytes);
            receive.claimed = message;
            claimed.add(message);
            receive.finish(null);
        } else {
            deliver(message, receive);
        }
    }

    private void deliver(UnexpectedMessage message, Receive receive) {
        if (receive.overwrites && !(landing.waiting.isEmpty() && landing.mayLand(message))) {
            receive.stage = Message.Stage.MATCHED;
            receive.claimed = message;
            landing.waiting.add(receive);
        } else {
            land(message, receive);
        }
    }

    private void land(UnexpectedMessage message, Receive receive) {
        if (message.kind != Envelope.EAGER && message.ownSend == null) {
            landing.noteUnderWay(message, receive);
        }
        match(receive, message.source, message.tag, message.type, message.bytes);
        if (message.ownSend != null) {
            loopback.deliver(message.ownSend, receive);
        } else if (message.kind == Envelope.EAGER) {
            takeEager(receive, message.payload, 0, message.bytes);
        } else if (message.ahead != null) {
            sentAhead.deliver(message.ahead, receive);
        } else {
            receive.id = message.id;
            receive.guarded = message.kind == Envelope.GUARDED_READY_TO_SEND;
            endpoints.post(receive);
        }
        unexpected.recycle(message);
    }

    private void match(Receive receive, int source, int tag, DataType sent, long bytes) {
        receive.match(source, tag, bytes);
        if (sent != receive.type) {
            receive.checkType(sent);
        }
    }

    private void takeEager(Receive receive, Region payload, long offsetBytes, long bytes) {
        receive.store(payload, offsetBytes, 0, bytes);
        endpoints.credit(receive.peer, bytes);
        receive.finish(receive.outcome);
    }
}
