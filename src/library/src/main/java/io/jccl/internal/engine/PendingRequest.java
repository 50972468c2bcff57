package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.api.Status;
import io.jccl.internal.memory.Region;
import io.jccl.internal.operation.Completion;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Listener;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Receive;
import io.jccl.internal.proxy.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The {@link Request} of one start of one operation. */
public final class PendingRequest extends Completion implements Request {
    private final Engine engine;
    private final Operation<?> operation;

    /** Its neighbours in the ring of {@link PendingMemory}, while it is there. */
    @Nullable
    PendingRequest older;

    @Nullable
    PendingRequest newer;

    /** Whether the program has waited for it, seen it end, cancelled it or taken its future. */
    private boolean awaited;

    private final class Promise extends Listener {
        final CompletableFuture<Void> future = new CompletableFuture<>();

        @Override
        protected void onDone() {
            completeFuture();
        }
    }

    public PendingRequest(Engine engine, Operation<?> operation) {
        this.engine = engine;
        this.operation = operation;
        if (engine.isStrict()) {
            operation.origin = new Throwable("the request was started here");
        }
    }

    public Operation<?> operation() {
        return operation;
    }

    @Override
    public void await() {
        GroupBody.checkMayWait();
        waitAtMost(Proxy.FOREVER);
        report();
    }

    @Override
    public boolean await(Duration limit) {
        return waitAtMost(nanosOf(limit)) && report();
    }

    /** Checks that the caller may wait so long. */
    static long nanosOf(@Nullable Duration limit) {
        if (limit == null) {
            throw new IllegalArgumentException("the limit is null; to wait without one, call await()");
        }
        GroupBody.checkMayWait();
        return Math.max(0, TimeUnit.NANOSECONDS.convert(limit));
    }

    @Override
    public boolean test() {
        return poll() && report();
    }

    @Override
    public String toString() {
        return "Request[" + describe() + ", " + (!isDone() ? "pending" : failure() == null ? "finished" : "failed")
                + "]";
    }

    /** Says that the library waits for it on the program's behalf. */
    public void markAwaited() {
        markWanted();
        awaited = true;
    }

    boolean isAwaited() {
        return awaited || hasWaiter();
    }

    boolean holdsMemory() {
        return older != null;
    }

    String describe() {
        return operation.describe(engine.ranks());
    }

    Region target() {
        return operation.target(engine.rank());
    }

    @Override
    protected void onFinishing() {
        if (holdsMemory()) {
            engine.callOrder().onFinishing(this);
        }
        operation.unbind();
    }

    /** Tests without throwing the operation's failure. */
    boolean poll() {
        if (!isDone()) {
            markTested();
            engine.proxy().checkCurrentThread();
            if (operation.profileRow == null) {
                pollOnce();
            } else {
                ObservedWait.poll(this);
            }
        }
        return isDone();
    }

    /** Returns whether anything moved. */
    boolean pollOnce() {
        boolean moved = engine.proxy().poll() || isDone();
        if (!moved) {
            engine.proxy().yieldIfCrowded();
        }
        return moved;
    }

    @Override
    public @Nullable Operation<?> unfinishedOperation() {
        return isDone() ? null : operation;
    }

    @Override
    public Status status() {
        if (!(operation instanceof Receive)) {
            throw new IllegalStateException("only a receive has a status");
        }
        if (!isDone()) {
            throw new IllegalStateException("the receive has not finished; await it first");
        }
        report();
        Status status = matched();
        if (status == null) {
            throw new IllegalStateException("the receive was cancelled, so it has no status");
        }
        return status;
    }

    @Override
    public boolean cancel() {
        if (!(operation instanceof Receive receive)) {
            return false;
        }
        boolean cancelled = !isDone() && engine.withdraw(receive, this, null);
        awaited |= isDone();
        return cancelled;
    }

    @Override
    public CompletableFuture<Void> toFuture() {
        engine.locked(() -> {
            if (listener() == null) {
                markAwaited();
                listen(new Promise());
            }
            return true;
        });
        if (isDone()) {
            completeFuture();
        }
        return ((Promise) requireNonNull(listener())).future;
    }

    Engine engine() {
        return engine;
    }

    /** Waits without throwing the operation's failure. */
    boolean waitAtMost(long limitNanos) {
        awaited = true;
        if (isDone()) {
            return true;
        }
        markTested();
        setWaiterMayLeave(limitNanos != Proxy.FOREVER);
        return engine.await(this, limitNanos);
    }

    /** Passes on the outcome of a finished operation. */
    boolean report() {
        markAwaited();
        completeFuture();
        Failure failure = failure();
        if (failure != null) {
            throw exceptionFor(failure);
        }
        return true;
    }

    private void completeFuture() {
        if (listener() instanceof Promise promise && !promise.future.isDone()) {
            Failure failure = failure();
            if (failure == null) {
                promise.future.complete(null);
            } else {
                promise.future.completeExceptionally(exceptionFor(failure));
            }
        }
    }

    private JcclException exceptionFor(Failure failure) {
        JcclException exception = failure.toException();
        if (operation.origin != null) {
            exception.addSuppressed(operation.origin);
        }
        return exception;
    }
}
