package io.jccl.internal.engine;

import io.jccl.internal.operation.Awaited;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
        awaitAll(checked(requests).toArray(new Request[0]));
    }

    public static void awaitAll(@Nullable Request @Nullable [] requests) {
        Groups.checkMayWait();
        if (requests == null) {
            return;
        }
        for (Request request : requests) {
            if (request != null) {
                ours(request);
            }
        }
        for (Request request : requests) {
            if (request instanceof PendingRequest own) {
                own.waitAtMost(Proxy.FOREVER);
            }
        }
        report(Arrays.asList(requests));
    }

    /** Throws the first failure among finished requests, with the others that differ from it as suppressed. */
    @OutOfLine
    public static void report(List<? extends @Nullable Request> finished) {
        JcclException first = null;
        Set<Failure> reported = null;
        for (int i = 0; i < finished.size(); i++) {
            if (!(finished.get(i) instanceof PendingRequest request)) {
                continue;
            }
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

    public static int awaitAny(@Nullable List<? extends @Nullable Request> requests) {
        @Nullable PendingRequest[] all = new PendingRequest[checked(requests).size()];
        Engine engine = null;
        int index = 0;
        for (Request request : requireNonNull(requests)) {
            PendingRequest own = request == null ? null : ours(request);
            engine = engine == null && own != null ? own.engine() : engine;
            all[index++] = own;
        }
        if (engine == null) {
            return -1;
        } else if (firstDone(all) < 0) {
            for (PendingRequest request : all) {
                if (request != null) {
                    request.markWanted();
                }
            }
            engine.await(new AnyOf(all), Proxy.FOREVER);
        }
        int finished = firstDone(all);
        requireNonNull(all[finished]).report();
        return finished;
    }

    private static int firstDone(@Nullable PendingRequest[] requests) {
        for (int i = 0; i < requests.length; i++) {
            PendingRequest request = requests[i];
            if (request != null && request.isDone()) {
                return i;
            }
        }
        return -1;
    }

    private static List<? extends @Nullable Request> checked(@Nullable List<? extends @Nullable Request> requests) {
        Groups.checkMayWait();
        if (requests == null) {
            throw new IllegalArgumentException("the list of requests is null; pass an empty one");
        }
        return requests;
    }

    private static PendingRequest ours(Request request) {
        if (!(request instanceof PendingRequest own)) {
            throw new IllegalArgumentException(request + " was not started by jccl; await it on its own");
        }
        return own;
    }

    private static final class AnyOf implements Awaited {
        private final @Nullable PendingRequest[] requests;

        AnyOf(@Nullable PendingRequest[] requests) {
            this.requests = requests;
        }

        @Override
        public boolean isDone() {
            return firstDone(requests) >= 0;
        }

        @Override
        public void setWaiter(@Nullable Thread thread) {
            for (PendingRequest request : requests) {
                if (request != null) {
                    request.setWaiter(thread);
                }
            }
        }
    }
}
