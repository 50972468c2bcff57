package io.jccl.internal.enqueue;

import io.jccl.api.Prepared;
import io.jccl.api.Request;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.operation.Operation;
import org.jspecify.annotations.Nullable;

/** Calls that are checked and compiled now, and started any number of times later. */
public final class Preparer extends Deferred<Prepared> {
    public Preparer(Engine engine, CallCache cache) {
        super(engine, cache, false, true);
    }

    @Override
    Prepared accept(Operation<?> operation) {
        engine.checkOpen();
        return new Repeatable(operation);
    }

    /** It owns its operation. Each start has only a request of its own, which keeps that start's outcome. */
    private final class Repeatable implements Prepared {
        private volatile @Nullable Operation<?> bound;

        /** Changes under the engine's lock. */
        private @Nullable PendingRequest latest;

        Repeatable(Operation<?> operation) {
            this.bound = operation;
        }

        @Override
        public Request start() {
            Operation<?> operation = bound;
            if (operation == null) {
                throw new IllegalStateException("this prepared operation is closed; prepare it again");
            } else if (!operation.isMemoryAlive()) {
                throw new IllegalStateException(
                        "the arena of this prepared operation is closed; keep it open between starts");
            }
            log(operation);
            PendingRequest request = new PendingRequest(engine, operation);
            engine.enter();
            if (latest != null && !latest.isDone()) {
                engine.leaveUntouched();
                throw new IllegalStateException(
                        "the last start of this prepared operation has not finished; await its request first");
            }
            latest = request;
            engine.submitAndLeave(request);
            return request;
        }

        @Override
        public void close() {
            bound = null;
        }
    }
}
