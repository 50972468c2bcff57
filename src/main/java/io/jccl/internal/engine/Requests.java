package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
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
        List<PendingRequest> all = new ArrayList<>(checked(requests).size());
        for (Request request : requireNonNull(requests)) {
            addParts(request, all);
        }
        all.forEach(PendingRequest::markAwaited);
        for (int i = 0; i < all.size(); i++) {
            all.get(i).waitAtMost(Proxy.FOREVER);
        }
        report(all);
    }

    public static void awaitAll(@Nullable Request @Nullable [] requests) {
        awaitAll(listOf(requests));
    }

    /** Throws the first failure among finished requests, with the others that differ from it as suppressed. */
    @OutOfLine
    public static void report(List<PendingRequest> finished) {
        JcclException first = null;
        Set<Failure> reported = null;
        for (int i = 0; i < finished.size(); i++) {
            PendingRequest request = finished.get(i);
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

    public static int awaitAny(@Nullable List<? extends @Nullable Request> requests) {
        AnyOf any = new AnyOf(checked(requests));
        if (any.firstDone() < 0 && !any.parts.isEmpty()) {
            any.parts.forEach(PendingRequest::markWanted);
            any.parts.getFirst().engine().await(any, Proxy.FOREVER);
        }
        int finished = any.firstDone();
        if (finished >= 0) {
            report(any.parts.subList(any.starts[finished], any.starts[finished + 1]));
        }
        return finished;
    }

    private static List<? extends @Nullable Request> checked(@Nullable List<? extends @Nullable Request> requests) {
        Groups.checkMayWait();
        if (requests == null) {
            throw new IllegalArgumentException("the list of requests is null; pass an empty one");
        }
        return requests;
    }

    static void addParts(@Nullable Request request, List<PendingRequest> parts) {
        if (request instanceof PendingRequest own) {
            parts.add(own);
        } else if (request instanceof JoinedRequest joined) {
            parts.addAll(joined.parts);
        } else if (request != null) {
            throw new IllegalArgumentException(request + " was not started by jccl; await it on its own");
        }
    }

    private static final class AnyOf implements Awaited {
        final List<PendingRequest> parts = new ArrayList<>();

        /** Where each request's parts start. */
        final int[] starts;

        private final BitSet present = new BitSet();

        AnyOf(List<? extends @Nullable Request> requests) {
            starts = new int[requests.size() + 1];
            int index = 0;
            for (Request request : requests) {
                addParts(request, parts);
                present.set(index, request != null);
                starts[++index] = parts.size();
            }
        }

        int firstDone() {
            for (int i = present.nextSetBit(0); i >= 0; i = present.nextSetBit(i + 1)) {
                int part = starts[i];
                while (part < starts[i + 1] && parts.get(part).isDone()) {
                    part++;
                }
                if (part == starts[i + 1]) {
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
        public void setWaiter(@Nullable Thread thread) {
            for (PendingRequest part : parts) {
                part.setWaiter(thread);
            }
        }
    }
}
