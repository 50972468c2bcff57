package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Request;
import io.jccl.api.Status;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.proxy.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Request}. */
public final class PendingRequest implements Request {
    private final Engine engine;
    private final Operation<?> operation;
    private volatile boolean started;
    private volatile @Nullable CompletableFuture<Void> future;

    public PendingRequest(Engine engine, Operation<?> operation) {
        this.engine = engine;
        this.operation = operation;
    }

    /** Starts it on its own. */
    public PendingRequest start() {
        engine.enter();
        try {
            submit();
        } finally {
            engine.leave();
        }
        return this;
    }

    /** Starts it, between {@link Engine#enter} and leaving. */
    public void submit() {
        started = true;
        if (!operation.isDone()) {
            engine.submit(operation);
        }
    }

    public Operation<?> operation() {
        return operation;
    }

    @Override
    public void await() {
        waitAtMost(Proxy.FOREVER);
        report();
    }

    @Override
    public boolean await(Duration limit) {
        if (limit == null) {
            throw new IllegalArgumentException("the limit is null; to wait without one, call await()");
        }
        return waitAtMost(Math.max(0, TimeUnit.NANOSECONDS.convert(limit))) && report();
    }

    @Override
    public boolean test() {
        if (!operation.isDone()) {
            operation.markWanted();
            engine.proxy().checkCurrentThread();
            engine.proxy().poll();
        }
        return operation.isDone() && report();
    }

    @Override
    public Status status() {
        if (!(operation instanceof Receive receive)) {
            throw new IllegalStateException("only a receive has a status");
        }
        if (!receive.isDone()) {
            throw new IllegalStateException("the receive has not finished; await it first");
        }
        report();
        if (receive.isCancelled()) {
            throw new IllegalStateException("the receive was cancelled, so it has no status");
        }
        return receive.status();
    }

    @Override
    public boolean cancel() {
        if (!(operation instanceof Receive receive) || receive.isDone()) {
            return false;
        }
        if (!started) {
            receive.cancel();
            return true;
        }
        return engine.cancel(receive);
    }

    @Override
    public CompletableFuture<Void> toFuture() {
        engine.locked(() -> {
            if (future == null) {
                future = new CompletableFuture<>();
                operation.markWanted();
                operation.listen(this::completeFuture);
            }
            return true;
        });
        if (operation.isDone()) {
            completeFuture();
        }
        return requireNonNull(future);
    }

    Engine engine() {
        return engine;
    }

    /** Waits without throwing the operation's failure. */
    boolean waitAtMost(long limitNanos) {
        Groups.checkMayWait();
        if (operation.isDone()) {
            return true;
        }
        engine.proxy().checkCurrentThread();
        operation.markWanted();
        return engine.proxy().await(engine, operation, limitNanos);
    }

    /** Passes on the outcome of a finished operation. */
    boolean report() {
        completeFuture();
        operation.throwIfFailed();
        return true;
    }

    private void completeFuture() {
        CompletableFuture<Void> promised = future;
        if (promised != null && !promised.isDone()) {
            Failure failure = operation.failure();
            if (failure == null) {
                promised.complete(null);
            } else {
                promised.completeExceptionally(failure.toException());
            }
        }
    }
}
