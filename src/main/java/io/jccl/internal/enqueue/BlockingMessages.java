package io.jccl.internal.enqueue;

import static java.util.Objects.requireNonNull;

import io.jccl.api.SendMode;
import io.jccl.api.Status;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Groups;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.trace.Tracer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends, receives and probes that wait, once their arguments have been checked. */
final class BlockingMessages {
    /** A send and a receive that are awaited together. The half that a call does not start stays done. */
    private static final class Exchange implements Awaited {
        final Send send = new Send();
        final Receive receive = new Receive();
        final Completion sent = new Completion();
        final Completion received = new Completion();
        long startNanos;

        Exchange() {
            sent.finish(null);
            received.finish(null);
        }

        @Override
        public boolean isDone() {
            return sent.isDone() && received.isDone();
        }
    }

    private final Engine engine;
    private final Spare<Exchange> spare = new Spare<>();

    BlockingMessages(Engine engine) {
        this.engine = engine;
    }

    void send(Region data, int peer, int tag, SendMode mode) {
        Exchange exchange = enter();
        engine.submit(exchange.send.bind(data, peer, tag, mode), exchange.sent.reuse());
        await(exchange);
        if (engine.trace() != null) {
            trace(exchange, "send", Map.of("to", peer, "bytes", data.bytes()));
        }
        recycle(exchange);
    }

    /** {@code claim} is the probe whose message it is to get, if any. */
    Status recv(Region data, int peer, int tag, @Nullable Receive claim) {
        Exchange exchange = enter();
        engine.submit(exchange.receive.bind(data, peer, tag, claim), exchange.received.reuse());
        return awaitStatus(exchange, "recv");
    }

    Status sendRecv(Region sent, int to, Region received, int from, int tag, boolean inPlace) {
        Exchange exchange = enter();
        exchange.send.bind(sent, to, tag, SendMode.STANDARD);
        if (inPlace) {
            copyPayload(exchange.send);
        }
        engine.submit(exchange.send, exchange.sent.reuse());
        engine.submit(exchange.receive.bind(received, from, tag, null), exchange.received.reuse());
        return awaitStatus(exchange, "sendRecv");
    }

    Receive probe(Receive probe) {
        Groups.checkMayWait();
        engine.enter();
        Completion found = new Completion().reuse();
        engine.submit(probe, found);
        engine.leaveAndAwait(found);
        found.throwIfFailed();
        return probe;
    }

    private Exchange enter() {
        Groups.checkMayWait();
        engine.enter();
        Exchange exchange = spare.take();
        exchange = exchange != null ? exchange : new Exchange();
        exchange.startNanos = engine.trace() == null ? 0 : System.nanoTime();
        return exchange;
    }

    // In place, the message is copied before the receive can overwrite it.
    private void copyPayload(Send send) {
        try {
            send.takePayloadOf(send);
        } catch (OutOfMemoryError noRoomToCopy) {
            engine.leave();
            throw noRoomToCopy;
        }
    }

    private void await(Exchange exchange) {
        engine.leaveAndAwait(exchange);
        exchange.received.throwIfFailed();
        exchange.sent.throwIfFailed();
    }

    private Status awaitStatus(Exchange exchange, String name) {
        await(exchange);
        Status status = exchange.receive.status();
        if (engine.trace() != null) {
            trace(exchange, name, Map.of("from", status.source(), "bytes", status.byteSize()));
        }
        recycle(exchange);
        return status;
    }

    private void trace(Exchange exchange, String name, Map<String, Object> details) {
        requireNonNull(engine.trace()).span(Tracer.MESSAGES_ROW, exchange.startNanos, name, () -> details);
    }

    private void recycle(Exchange exchange) {
        exchange.send.unbind();
        exchange.receive.unbind();
        spare.keep(exchange);
    }
}
