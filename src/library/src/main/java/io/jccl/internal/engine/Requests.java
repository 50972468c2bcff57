package io.jccl.internal.engine;

import io.jccl.api.Request;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.proxy.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waiting on a program's list of requests, which may belong to different communicators. */
public final class Requests {
    private Requests() {}

    public static List<? extends @Nullable Request> listOf(@Nullable Request @Nullable [] requests) {
        return requests == null ? List.of() : Arrays.<@Nullable Request>asList(requests);
    }

    public static void awaitAll(@Nullable List<? extends @Nullable Request> requests) {
        new JoinedRequest(checked(requests)).await();
    }

    /** Returns the index of the first request that has finished, or -1 if the list has none. */
    public static int awaitAny(@Nullable List<? extends @Nullable Request> requests) {
        AnyOf any = new AnyOf(checked(requests));
        if (any.firstDone() < 0 && !any.all.parts.isEmpty()) {
            Engine first = any.all.parts.getFirst().engine();
            // A deadlock is proved within one network, so a request of another could still end the wait.
            boolean mayLeave = any.all.parts.stream()
                    .anyMatch(part -> !part.engine().network().equals(first.network()));
            for (PendingRequest part : any.all.parts) {
                part.markWanted();
                part.setWaiterMayLeave(mayLeave);
            }
            first.await(any, Proxy.FOREVER);
        }
        int finished = any.firstDone();
        if (finished >= 0) {
            new JoinedRequest(any.requests.subList(finished, finished + 1)).report();
        }
        return finished;
    }

    private static List<? extends @Nullable Request> checked(@Nullable List<? extends @Nullable Request> requests) {
        GroupBody.checkMayWait();
        if (requests == null) {
            throw new IllegalArgumentException("the list of requests is null; pass an empty one");
        }
        return requests;
    }

    static final class AnyOf implements Awaited {
        final List<@Nullable Request> requests;
        final JoinedRequest all;

        AnyOf(List<? extends @Nullable Request> given) {
            requests = new ArrayList<>(given);
            all = new JoinedRequest(requests);
        }

        int firstDone() {
            for (int i = 0; i < requests.size(); i++) {
                if (requests.get(i) instanceof Awaited request && request.isDone()) {
                    return i;
                }
            }
            return -1;
        }

        @Override
        public boolean isDone() {
            return firstDone() >= 0;
        }

        @Override
        public @Nullable Operation<?> unfinishedOperation() {
            return all.parts.getFirst().operation();
        }

        /** A request that has finished, or else the first. */
        PendingRequest finished() {
            return all.parts.stream().filter(PendingRequest::isDone).findFirst().orElse(all.parts.getFirst());
        }

        @Override
        public void setWaiter(@Nullable Thread thread) {
            all.setWaiter(thread);
        }
    }
}
