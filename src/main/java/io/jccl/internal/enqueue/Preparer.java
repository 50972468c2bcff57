package io.jccl.internal.enqueue;

import io.jccl.api.Prepared;
import io.jccl.api.Request;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.PendingRequest;
import io.jccl.internal.operation.Operation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls that are checked and planned now, and started any number of times later. */
public final class Preparer extends Deferred<Prepared> {
    public Preparer(Engine engine, CallCache cache) {
        super(engine, cache, false);
    }

    @Override
    Prepared accept(Supplier<Operation<?>> recipe) {
        engine.checkOpen();
        return new Repeatable(engine, recipe);
    }

    // Each start gets an operation of its own, so the request of an earlier one keeps its outcome.
    private static final class Repeatable implements Prepared {
        private final Engine engine;
        private @Nullable Supplier<Operation<?>> recipe;
        private @Nullable Operation<?> latest;

        Repeatable(Engine engine, Supplier<Operation<?>> recipe) {
            this.engine = engine;
            this.recipe = recipe;
        }

        @Override
        public synchronized Request start() {
            if (recipe == null) {
                throw new IllegalStateException("this prepared operation is closed; prepare it again");
            }
            if (latest != null && !latest.isDone()) {
                throw new IllegalStateException(
                        "the last start of this prepared operation has not finished; await its request first");
            }
            Operation<?> operation = recipe.get();
            if (!operation.isMemoryAlive()) {
                throw new IllegalStateException(
                        "the arena of this prepared operation is closed; keep it open between starts");
            }
            Request request = new PendingRequest(engine, operation).start();
            latest = operation;
            return request;
        }

        @Override
        public synchronized void close() {
            recipe = null;
            latest = null;
        }
    }
}
