package io.jccl.internal.enqueue;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Blocks;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.Status;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Groups;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.p2p.Send;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.trace.Tracer;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls that wait. They reuse their operations, and so allocate nothing. Only a receive has a result: its status. */
public final class Blocking extends Enqueue<@Nullable Status> {
    /** A send and a receive that are awaited together. */
    private record Exchange(Send send, Receive receive) implements Awaited {
        @Override
        public boolean isDone() {
            return send.isDone() && receive.isDone();
        }
    }

    private final Spare<Call> spareCall = new Spare<>();
    private final Spare<Exchange> spareExchange = new Spare<>();

    public Blocking(Engine engine, CallCache cache, CallOrigin origin) {
        super(engine, cache, origin, true);
    }

    public Status sendRecv(Span send, int to, Span recv, int from, int tag) {
        checkSend(send, to, tag);
        checkReceive(recv, from, tag);
        boolean inPlace = Overlap.overlap(send.segment(), recv.segment());
        if (inPlace
                && (send.segment().address() != recv.segment().address()
                        || send.segment().byteSize() != recv.segment().byteSize())) {
            throw Overlap.partial();
        }
        return exchange(send, to, SendMode.STANDARD, recv, from, tag, null);
    }

    /** Waits for a message, and returns the probe that found it. */
    public Receive probe(Receive.Purpose purpose, int peer, int tag) {
        checkProbe(peer, tag);
        Receive probe = Receive.probe(purpose, peer, tag);
        enter();
        engine.submit(probe);
        engine.leaveAndAwait(probe);
        probe.throwIfFailed();
        return probe;
    }

    public Optional<Receive> tryProbe(Receive.Purpose purpose, int peer, int tag) {
        checkProbe(peer, tag);
        Receive probe = Receive.probe(purpose, peer, tag);
        engine.tryProbe(probe);
        return probe.isCancelled() ? Optional.empty() : Optional.of(probe);
    }

    /** Receives the message that {@code probe} claimed. */
    public Status recvClaimed(Span data, Receive probe) {
        checkReceive(data, probe.peer(), 0);
        return exchange(null, 0, SendMode.STANDARD, data, probe.peer(), 0, probe);
    }

    @Override
    @Nullable
    Status accept(
            CompiledCall compiled,
            Operator op,
            @Nullable Span input,
            @Nullable Blocks inputBlocks,
            @Nullable Span output,
            @Nullable Blocks outputBlocks) {
        enter();
        Call call = spareCall.take();
        call = arm(call == null ? new Call(compiled) : call, compiled, op, input, inputBlocks, output, outputBlocks);
        engine.submit(call);
        engine.leaveAndAwait(call);
        call.throwIfFailed();

        spareCall.keep(call);
        return null;
    }

    @Override
    Status acceptSend(Span data, int peer, int tag, SendMode mode) {
        return exchange(data, peer, mode, null, 0, tag, null);
    }

    @Override
    Status acceptReceive(Span data, int peer, int tag) {
        return exchange(null, 0, SendMode.STANDARD, data, peer, tag, null);
    }

    /** Either span may be null. The half of a reused exchange that is not armed stays done. */
    private Status exchange(
            @Nullable Span sent,
            int to,
            SendMode mode,
            @Nullable Span received,
            int from,
            int tag,
            @Nullable Receive claim) {
        enter();
        Tracer.Rows trace = engine.trace();
        long startNanos = trace == null ? 0 : System.nanoTime();
        Exchange exchange = spareExchange.take();
        if (exchange == null) {
            exchange = new Exchange(new Send(), new Receive());
            exchange.send().finish(null);
            exchange.receive().finish(null);
        }
        Send send = exchange.send();
        Receive receive = exchange.receive();
        try {
            if (sent != null) {
                arm(send, sent, to, tag, mode);
                if (received != null && Overlap.overlap(sent.segment(), received.segment())) {
                    // In place, the message is copied before the receive can overwrite it.
                    send.takePayloadOf(send);
                }
                engine.submit(send);
            }
            if (received != null) {
                arm(receive, received, from, tag).takeClaimOf(claim);
                engine.submit(receive);
            }
        } catch (OutOfMemoryError noRoomToCopy) {
            engine.leave();
            throw noRoomToCopy;
        }
        engine.leaveAndAwait(exchange);
        receive.throwIfFailed();
        send.throwIfFailed();
        Status status = receive.status();
        if (trace != null) {
            Map<String, Object> details = received == null
                    ? Map.of("to", to, "bytes", requireNonNull(sent).segment().byteSize())
                    : Map.of("from", status.source(), "bytes", status.byteSize());
            trace.span(
                    Tracer.MESSAGES_ROW,
                    startNanos,
                    received == null ? "send" : sent == null ? "recv" : "sendRecv",
                    () -> details);
        }
        send.unbind();
        receive.unbind();
        spareExchange.keep(exchange);
        return status;
    }

    private void enter() {
        Groups.checkMayWait();
        engine.enter();
    }
}
