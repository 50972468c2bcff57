package io.jccl.internal.enqueue;

import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Receive;
import java.util.function.Supplier;

/** Calls that start at once. */
public final class Async extends Deferred<Request> {
    public Async(Engine engine, CallCache cache) {
        super(engine, cache, false);
    }

    /** Starts to receive the message that {@code probe} claimed. */
    public Request recvClaimed(Span data, Receive probe) {
        checkReceive(data, probe.peer(), 0);
        Receive receive = arm(new Receive(), data, probe.peer(), 0);
        receive.takeClaimOf(probe);
        return new PendingRequest(engine, receive).start();
    }

    @Override
    Request accept(Supplier<Operation<?>> recipe) {
        return new PendingRequest(engine, recipe.get()).start();
    }
}
