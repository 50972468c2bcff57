package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Waiting on several requests, which may belong to different communicators. */
public final class Requests {
    private Requests() {}

    public static List<? extends @Nullable Request> listOf(@Nullable Request @Nullable [] requests) {
        return requests == null
                ? Collections.<@Nullable Request>singletonList(null)
                : Arrays.<@Nullable Request>asList(requests);
    }

    /** No failure is thrown until all have ended, so that the caller has all of its memory back. */
    public static void awaitAll(@Nullable List<? extends @Nullable Request> requests) {
        List<PendingRequest> present = new ArrayList<>();
        for (PendingRequest request : ours(requests)) {
            if (request != null) {
                request.waitAtMost(Proxy.FOREVER);
                present.add(request);
            }
        }
        JcclException first = null;
        Set<Failure> reported = new HashSet<>();
        for (PendingRequest request : present) {
            Failure failure = request.operation().failure();
            try {
                if (failure == null || reported.add(failure)) {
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

    public static int awaitAny(@Nullable List<? extends @Nullable Request> requests) {
        @Nullable PendingRequest[] all = ours(requests);
        for (PendingRequest request : all) {
            if (request != null) {
                Engine engine = request.engine();
                if (firstDone(all) < 0) {
                    Stream.of(all)
                            .filter(Objects::nonNull)
                            .forEach(each -> each.operation().markWanted());
                    engine.proxy().checkCurrentThread();
                    engine.proxy().await(engine, () -> firstDone(all) >= 0, Proxy.FOREVER);
                }
                int index = firstDone(all);
                requireNonNull(all[index]).report();
                return index;
            }
        }
        return -1;
    }

    private static int firstDone(@Nullable PendingRequest[] requests) {
        for (int i = 0; i < requests.length; i++) {
            PendingRequest request = requests[i];
            if (request != null && request.operation().isDone()) {
                return i;
            }
        }
        return -1;
    }

    private static @Nullable PendingRequest[] ours(@Nullable List<? extends @Nullable Request> requests) {
        Groups.checkMayWait();
        if (requests == null) {
            throw new IllegalArgumentException("the list of requests is null; pass an empty one");
        }
        @Nullable PendingRequest[] ours = new PendingRequest[requests.size()];
        int index = 0;
        for (Request request : requests) {
            if (request != null && !(request instanceof PendingRequest)) {
                throw new IllegalArgumentException(request + " was not started by jccl; await it on its own");
            }
            ours[index++] = (PendingRequest) request;
        }
        return ours;
    }
}
