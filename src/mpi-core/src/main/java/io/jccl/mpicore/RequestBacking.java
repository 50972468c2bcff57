package io.jccl.mpicore;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.api.Request;
import io.jccl.api.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind a request, from its start until it is finished or freed. In an array of them, null stands for a request
 * that is not active.
 */
public final class RequestBacking {
    public final CommBacking comm;
    public final boolean receives;

    /** The jccl requests behind this one. Most calls start one, a few two, and a send that was copied none. */
    private final @Nullable Request first;

    private final @Nullable Request second;

    private boolean cancelled;
    private @Nullable Runnable afterwards;

    public RequestBacking(Translation started) {
        comm = started.comm;
        first = started.first;
        second = started.second;
        receives = started.receives;
        afterwards = started.afterwards;
        comm.retain();
    }

    /** For a single send or receive that leaves nothing to do afterwards. */
    RequestBacking(CommBacking comm, Request started, boolean receives) {
        this.comm = comm;
        this.first = started;
        this.second = null;
        this.receives = receives;
        comm.retain();
    }

    /** Whether a wait would return at once, with the result or with an error. */
    public boolean isDone() {
        return unfinishedPart() == null;
    }

    /** Withdraws a receive that is not yet matched. Anything else goes on. */
    public void cancel() {
        if (receives && requireNonNull(first).cancel()) {
            cancelled = true;
            afterwards = null;
        }
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** What a finished receive got; null for any other request, and for one that was cancelled. */
    public @Nullable Status status() {
        return receives && !cancelled ? comm.statusOf(requireNonNull(first).status()) : null;
    }

    /** Runs the finishing step of a request that is done. That writes to the program's buffer, and so is run only once. */
    public void complete() {
        Runnable rest = afterwards;
        afterwards = null;
        if (rest != null) {
            rest.run();
        }
    }

    /** Lets the call go on with nobody waiting for it. If it fails, {@code Finalize} reports that. */
    public void abandon() {
        FreedRequests.add(
                comm, Stream.of(first, second).filter(Objects::nonNull).toList(), receives, afterwards);
    }

    public static boolean areDone(@Nullable RequestBacking[] requests) {
        for (RequestBacking request : requests) {
            if (request != null && !request.isDone()) {
                return false;
            }
        }
        return true;
    }

    /**
     * The indexes of the first requests that are done, and at most {@code limit} of them; null if none is active.
     *
     * @param waits whether to wait until there is one
     */
    public static int @Nullable [] done(@Nullable RequestBacking[] requests, int limit, boolean waits) {
        while (true) {
            List<Request> unfinished = new ArrayList<>();
            List<Integer> done = new ArrayList<>();
            for (int i = 0; i < requests.length && done.size() < limit; i++) {
                RequestBacking request = requests[i];
                Request part = request == null ? null : request.unfinishedPart();
                if (part != null) {
                    unfinished.add(part);
                } else if (request != null) {
                    done.add(i);
                }
            }
            if (done.isEmpty() && unfinished.isEmpty()) {
                return null;
            } else if (!done.isEmpty() || !waits) {
                return done.stream().mapToInt(Integer::intValue).toArray();
            }
            try {
                Request.awaitAny(unfinished);
            } catch (JcclException reportedByItsFinish) {
                // The request that failed counts as done.
            }
        }
    }

    void finish() {
        try {
            try {
                if (second != null) {
                    Request.awaitAll(first, second);
                } else if (first != null) {
                    first.await();
                }
            } finally {
                complete();
            }
        } finally {
            comm.release();
        }
    }

    private @Nullable Request unfinishedPart() {
        try {
            if (first == null) {
                return null;
            } else if (!first.test()) {
                return first;
            }
            return second == null || second.test() ? null : second;
        } catch (JcclException reportedByItsFinish) {
            return null;
        }
    }
}
