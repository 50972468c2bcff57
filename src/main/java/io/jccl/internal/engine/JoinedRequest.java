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
    /** None of them is joined itself. */
    final List<Request> parts = new ArrayList<>();

    public JoinedRequest(List<Request> requests) {
        for (Request request : requests) {
            parts.addAll(request instanceof JoinedRequest joined ? joined.parts : List.of(request));
        }
    }

    @Override
    public void await() {
        for (Request part : parts) {
            if (part instanceof PendingRequest own) {
                Groups.checkMayWait();
                own.waitAtMost(Proxy.FOREVER);
            } else {
                part.await();
            }
        }
        Requests.report(parts);
    }

    @Override
    public boolean await(Duration limit) {
        long limitNanos = PendingRequest.nanosOf(limit);
        long startNanos = System.nanoTime();
        for (Request part : parts) {
            long leftNanos = Math.max(0, limitNanos - (System.nanoTime() - startNanos));
            if (!(part instanceof PendingRequest own
                    ? own.waitAtMost(leftNanos)
                    : part.await(Duration.ofNanos(leftNanos)))) {
                return false;
            }
        }
        Requests.report(parts);
        return true;
    }

    @Override
    public boolean test() {
        for (Request part : parts) {
            if (!(part instanceof PendingRequest own ? own.poll() : part.test())) {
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
