package io.jccl.internal.enqueue;

import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.GroupBody;
import io.jccl.internal.memory.Pin;
import io.jccl.internal.memory.Region;
import io.jccl.internal.memory.SpanAccess;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.trace.Tracer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends, receives and probes that wait, once their arguments have been checked. */
final class BlockingMessages {
    /** A send and a receive that are awaited together. The half that a call does not start stays done. */
    private final class Exchange extends Reusable implements Awaited {
        final Send send = new Send();
        final Receive receive = new Receive();
        final Completion sent = new BlockingCompletion(send);
        final Completion received = new BlockingCompletion(receive);
        boolean sends;
        boolean receives;

        Exchange() {
            send.label = label;
            receive.label = label;
            sent.finish(null);
            received.finish(null);
        }

        @Override
        public boolean isDone() {
            return sent.isDone() && received.isDone();
        }

        @Override
        public void setWaiter(@Nullable Thread thread) {
            sent.setWaiter(thread);
            received.setWaiter(thread);
        }

        @Override
        public @Nullable Operation<?> unfinishedOperation() {
            return (received.isDone() ? sent : received).unfinishedOperation();
        }

        /** A send cannot be taken back, and neither can the claim on a message. */
        @Override
        public boolean isInterruptible() {
            return !sends && !receive.hasClaim();
        }

        @Override
        protected void runPinned() {
            engine.run(sends ? send : null, receives ? receive : null, this);
        }
    }

    private record Probing(Completion found) implements Awaited {
        @Override
        public boolean isDone() {
            return found.isDone();
        }

        @Override
        public void setWaiter(@Nullable Thread thread) {
            found.setWaiter(thread);
        }

        @Override
        public @Nullable Operation<?> unfinishedOperation() {
            return found.unfinishedOperation();
        }

        @Override
        public boolean isInterruptible() {
            return true;
        }
    }

    private final Engine engine;
    private @Nullable Exchange spare;

    private final Label label;

    BlockingMessages(Engine engine, Label label) {
        this.label = label;
        this.engine = engine;
    }

    void send(Span data, int peer, int tag, SendMode mode) {
        exchange(data, peer, tag, mode, null, 0, 0, null, false);
    }

    /** {@code claim} is the probe whose message it is to get, if any. */
    Status recv(Span data, int peer, int tag, @Nullable Receive claim) {
        return exchange(null, 0, 0, SendMode.STANDARD, data, peer, tag, claim, false);
    }

    Status sendRecv(Span sent, int to, int sendTag, Span received, int from, int recvTag, boolean inPlace) {
        return exchange(sent, to, sendTag, SendMode.STANDARD, received, from, recvTag, null, inPlace);
    }

    Receive probe(Receive probe) {
        GroupBody.checkMayWait();
        Completion found = new BlockingCompletion(probe).reuse();
        probe.start(found);
        engine.run(null, probe, new Probing(found));
        found.throwIfFailed();
        return probe;
    }

    private Status exchange(
            @Nullable Span sent,
            int to,
            int sendTag,
            SendMode mode,
            @Nullable Span received,
            int from,
            int recvTag,
            @Nullable Receive claim,
            boolean inPlace) {
        Region source = sent == null ? Region.NONE : Pin.reach(SpanAccess.regionOf(sent));
        Region target = received == null ? Region.NONE : Pin.reach(SpanAccess.regionOf(received));
        long startNanos = engine.trace() == null ? 0 : System.nanoTime();
        GroupBody.checkMayWait();
        Exchange exchange = spare;
        if (exchange == null || !exchange.tryTake()) {
            exchange = new Exchange();
            spare = exchange;
        }
        exchange.sends = sent != null;
        exchange.receives = received != null;
        if (sent != null) {
            exchange.send.bind(source, sent.type(), to, sendTag, mode).start(exchange.sent.reuse());
            exchange.send.copiesFirst = inPlace;
        }
        if (received != null) {
            exchange.receive.bind(target, received.type(), from, recvTag, claim).start(exchange.received.reuse());
        }
        try {
            exchange.runKeepingOpen(source, target);
            return conclude(exchange, startNanos);
        } catch (Throwable thrown) {
            // It still refers to the program's memory.
            spare = null;
            throw thrown;
        }
    }

    private Status conclude(Exchange exchange, long startNanos) {
        exchange.received.throwIfFailed();
        exchange.sent.throwIfFailed();
        Status status = exchange.receive.status();
        if (engine.trace() != null) {
            trace(engine.trace(), exchange, startNanos);
        }
        exchange.send.unbind();
        exchange.receive.unbind();
        exchange.giveBack();
        return status;
    }

    private void trace(Tracer.Rows rows, Exchange exchange, long startNanos) {
        Status status = exchange.receive.status();
        Map<String, Object> details = exchange.receives
                ? Map.of("from", status.source(), "bytes", status.byteSize())
                : Map.of("to", exchange.send.peer(), "bytes", exchange.send.payloadBytes());
        String name = !exchange.receives ? "send " : exchange.sends ? "sendRecv " : "recv ";
        rows.span(Tracer.MESSAGES_ROW, startNanos, (name + label.text()).strip(), () -> details);
    }
}
