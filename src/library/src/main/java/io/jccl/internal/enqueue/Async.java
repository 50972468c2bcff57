package io.jccl.internal.enqueue;

import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.operation.Label;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Receive;

/** Calls that start at once. */
public final class Async extends Deferred<Request> {
    public Async(Engine engine, CallCache cache, CallOrigin origin, Label label) {
        super(engine, cache, origin, label, false, false);
    }

    /** Starts to receive the message that {@code probe} claimed. */
    public Request recvClaimed(Span data, Receive probe) {
        checkReceive(data, probe.peer(), 0);
        return accept(new Receive().bind(memoryOf(data), data.type(), probe.peer(), 0, probe));
    }

    @Override
    Request accept(Operation<?> operation) {
        log(operation);
        PendingRequest request = new PendingRequest(engine, operation);
        engine.start(request);
        return request;
    }
}
