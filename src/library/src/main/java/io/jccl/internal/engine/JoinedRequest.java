package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.api.Status;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.proxy.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Several requests as one, which has finished when they all have. Groups, {@code awaitAll} and {@code Prepared.all} use it. */
public final class JoinedRequest implements Request, Awaited {
    final List<PendingRequest> parts;
    private int firstUnfinished;

    /** A null among the requests stands for none. */
    public JoinedRequest(List<? extends @Nullable Request> requests) {
        parts = new ArrayList<>(Math.max(requests.size(), 16));
        for (Request request : requests) {
            if (request instanceof PendingRequest own) {
                parts.add(own);
            } else if (request instanceof JoinedRequest joined) {
                parts.addAll(joined.parts);
            } else if (request != null) {
                throw new IllegalArgumentException(request + " was not started by jccl; await it on its own");
            }
        }
    }

    /** Adds a part, while a group's body is still running. */
    public void add(PendingRequest request) {
        parts.add(request);
    }

    /** Ends the requests of a group that will not be started. */
    public void discard() {
        Failure neverStarted = Failure.of("this operation never started, because its group failed first");
        for (PendingRequest part : parts) {
            part.finish(neverStarted);
        }
    }

    /** Whether the memory of every part can still be reached. */
    public boolean isMemoryAlive() {
        return parts.stream().allMatch(part -> part.operation().isMemoryAlive());
    }

    @Override
    public boolean isDone() {
        int part = firstUnfinished;
        while (part < parts.size() && parts.get(part).isDone()) {
            part++;
        }
        firstUnfinished = part;
        return part == parts.size();
    }

    @Override
    public @Nullable Operation<?> unfinishedOperation() {
        int part = isDone() ? parts.size() : firstUnfinished;
        return part < parts.size() ? parts.get(part).operation() : null;
    }

    @Override
    public void setWaiter(@Nullable Thread thread) {
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).setWaiter(thread);
        }
    }

    /** No failure is thrown until all have ended, so that the caller has all of its memory back. */
    @Override
    public void await() {
        GroupBody.checkMayWait();
        markAwaited();
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).waitAtMost(Proxy.FOREVER);
        }
        report();
    }

    @Override
    public boolean await(Duration limit) {
        long limitNanos = PendingRequest.nanosOf(limit);
        long startNanos = System.nanoTime();
        markAwaited();
        for (PendingRequest part : parts) {
            long leftNanos = Math.max(0, limitNanos - (System.nanoTime() - startNanos));
            if (!part.waitAtMost(leftNanos)) {
                return false;
            }
        }
        report();
        return true;
    }

    @Override
    public boolean test() {
        for (PendingRequest part : parts) {
            if (!part.poll()) {
                return false;
            }
        }
        report();
        return true;
    }

    /** Once all have ended, throws the first failure, with the others that differ from it as suppressed. */
    public void report() {
        JcclException first = null;
        Set<Failure> reported = null;
        for (int i = 0; i < parts.size(); i++) {
            PendingRequest request = parts.get(i);
            request.markAwaited();
            Failure failure = request.failure();
            if (failure != null && reported == null) {
                reported = new HashSet<>();
            }
            try {
                if (failure == null || requireNonNull(reported).add(failure)) {
                    request.report();
                }
            } catch (JcclException thrown) {
                if (first == null) {
                    first = thrown;
                } else {
                    first.addSuppressed(thrown);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    @Override
    public Status status() {
        throw new IllegalStateException("only a single receive has a status; start it on its own");
    }

    @Override
    public boolean cancel() {
        return false;
    }

    @Override
    public CompletableFuture<Void> toFuture() {
        return CompletableFuture.allOf(parts.stream().map(Request::toFuture).toArray(CompletableFuture[]::new));
    }

    @Override
    public String toString() {
        return "Request[all of " + parts + "]";
    }

    private void markAwaited() {
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).markAwaited();
        }
    }
}
