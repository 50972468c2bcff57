package io.jccl.internal.engine;

import io.jccl.api.Request;
import io.jccl.api.Status;
import io.jccl.internal.proxy.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Several requests as one, which has finished when they all have. */
public final class JoinedRequest implements Request {
    final List<PendingRequest> parts = new ArrayList<>();

    public JoinedRequest(List<Request> requests) {
        for (Request request : requests) {
            Requests.addParts(request, parts);
        }
    }

    @Override
    public void await() {
        Groups.checkMayWait();
        for (PendingRequest part : parts) {
            part.waitAtMost(Proxy.FOREVER);
        }
        Requests.report(parts);
    }

    @Override
    public boolean await(Duration limit) {
        long limitNanos = PendingRequest.nanosOf(limit);
        long startNanos = System.nanoTime();
        parts.forEach(PendingRequest::markAwaited);
        for (PendingRequest part : parts) {
            long leftNanos = Math.max(0, limitNanos - (System.nanoTime() - startNanos));
            if (!part.waitAtMost(leftNanos)) {
                return false;
            }
        }
        Requests.report(parts);
        return true;
    }

    @Override
    public boolean test() {
        for (PendingRequest part : parts) {
            if (!part.poll()) {
                return false;
            }
        }
        Requests.report(parts);
        return true;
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
}
