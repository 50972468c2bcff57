package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call that has been started. It becomes null when a wait or a test finds it finished. */
public class Request implements Freeable {
    static final long ACTIVE = 1;

    /** 0 for the null request. */
    protected long handle;

    /** For a subclass that must keep its buffers alive. jccl keeps those of its own calls. */
    protected @Nullable Buffer sendBuf;

    protected @Nullable Buffer recvBuf;

    /** Null while the request is inactive. */
    private @Nullable CommBacking comm;

    /** The jccl requests behind this one. Most calls start one, a few two, and a send that was copied none. */
    private io.jccl.api.@Nullable Request first;

    private io.jccl.api.@Nullable Request second;

    private boolean receives;
    private boolean cancelled;
    private @Nullable Runnable afterwards;

    /** Creates an inactive request. */
    protected Request(long handle) {
        this.handle = handle;
    }

    Request(Translation started) {
        this(ACTIVE);
        begin(started);
    }

    /** For a single send or receive that leaves nothing to do afterwards. */
    Request(CommBacking comm, io.jccl.api.Request started, boolean receives) {
        this(ACTIVE);
        comm.retain();
        this.comm = comm;
        this.first = started;
        this.receives = receives;
    }

    protected static long getNull() {
        return 0;
    }

    /** Makes it null. The call goes on, and if it fails {@link MPI#Finalize} reports that. */
    @Override
    public void free() throws MPIException {
        MPI.check();
        if (comm != null && !test()) {
            FreedRequests.add(
                    comm, Stream.of(first, second).filter(Objects::nonNull).toList(), receives, takeAfterwards());
        }
        comm = null;
        first = null;
        second = null;
        handle = getNull();
        onFree();
    }

    /** Withdraws a receive that is not yet matched. Anything else goes on. */
    public final void cancel() throws MPIException {
        MPI.check();
        cancelled |= comm != null && receives && requireNonNull(first).cancel();
    }

    protected final void addRecvBufRef(Buffer buffer) {
        recvBuf = buffer;
    }

    protected final void addSendBufRef(Buffer buffer) {
        sendBuf = buffer;
    }

    public final boolean isNull() {
        return handle == getNull();
    }

    public final Status waitStatus() throws MPIException {
        Status status = finish(true);
        return status == null ? new Status() : status;
    }

    public final void waitFor() throws MPIException {
        finish(false);
    }

    /** {@return the status, or null if it has not finished} */
    public final @Nullable Status testStatus() throws MPIException {
        return unfinishedPart() == null ? waitStatus() : null;
    }

    /** As {@link #testStatus}, but the request stays active. */
    public final @Nullable Status getStatus() throws MPIException {
        CommBacking state = comm;
        if (unfinishedPart() != null) {
            return null;
        }
        try {
            Runnable rest = takeAfterwards();
            if (rest != null) {
                rest.run();
            }
            return state == null ? new Status() : status();
        } catch (Fault | JcclException thrown) {
            throw Errors.handle(requireNonNull(state), thrown);
        }
    }

    public final boolean test() throws MPIException {
        boolean finished = unfinishedPart() == null;
        if (finished) {
            waitFor();
        }
        return finished;
    }

    /** {@return the status of one that has finished} Its index is {@link MPI#UNDEFINED} if none is under way. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        for (; status == null; status = testAnyStatus(requests)) {
            awaitAnyPart(requests);
        }
        return status;
    }

    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** As {@link #waitAnyStatus}, but returns null at once if none has finished. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        for (int i = 0; i < requests.length; i++) {
            if (isActive(requests[i]) && requests[i].unfinishedPart() == null) {
                return requests[i].waitStatus().at(i);
            }
        }
        return Stream.of(requests).anyMatch(Request::isActive) ? null : new Status().at(MPI.UNDEFINED);
    }

    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    /** No error is thrown until all have ended. */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        Status[] statuses = new Status[requests.length];
        finishAll(requests, statuses);
        return statuses;
    }

    public static void waitAll(Request[] requests) throws MPIException {
        finishAll(requests, null);
    }

    /** {@return their statuses, or null, with none changed, unless all have finished} */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        for (Request request : requests) {
            if (isActive(request) && request.unfinishedPart() != null) {
                return null;
            }
        }
        return waitAllStatus(requests);
    }

    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /** {@return the statuses of all that have finished, once one has; null if none is under way} */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        Status[] statuses = testSomeStatus(requests);
        for (; statuses != null && statuses.length == 0; statuses = testSomeStatus(requests)) {
            awaitAnyPart(requests);
        }
        return statuses;
    }

    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indexesOf(waitSomeStatus(requests));
    }

    /** As {@link #waitSomeStatus}, but returns an empty array at once if none has finished. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        if (Stream.of(requests).noneMatch(Request::isActive)) {
            return null;
        }
        List<Status> statuses = new ArrayList<>();
        for (int i = 0; i < requests.length; i++) {
            if (isActive(requests[i]) && requests[i].unfinishedPart() == null) {
                statuses.add(requests[i].waitStatus().at(i));
            }
        }
        return statuses.toArray(new Status[0]);
    }

    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return indexesOf(testSomeStatus(requests));
    }

    protected static long[] getHandles(Request[] requests) {
        return Stream.of(requests)
                .mapToLong(request -> request == null ? getNull() : request.handle)
                .toArray();
    }

    protected static void setHandles(Request[] requests, long[] handles) {
        for (int i = 0; i < requests.length; i++) {
            requests[i].handle = handles[i];
        }
    }

    final void begin(Translation started) {
        started.comm.retain();
        comm = started.comm;
        first = started.first;
        second = started.second;
        receives = started.receives;
        afterwards = started.afterwards;
        cancelled = false;
    }

    boolean isPersistent() {
        return false;
    }

    void onFree() {}

    static boolean isActive(@Nullable Request request) {
        return request != null && request.comm != null;
    }

    /** Waits, and makes this request null. Returns its status if that is wanted and the request was active. */
    private @Nullable Status finish(boolean wantsStatus) throws MPIException {
        MPI.check();
        CommBacking state = comm;
        if (state == null) {
            return null;
        }
        comm = null;
        handle = isPersistent() ? handle : getNull();
        try {
            try {
                if (second != null) {
                    io.jccl.api.Request.awaitAll(first, second);
                } else if (first != null) {
                    first.await();
                }
                return wantsStatus ? status() : null;
            } finally {
                conclude(state);
            }
        } catch (Fault | JcclException | IllegalStateException thrown) {
            throw Errors.handle(state, thrown);
        }
    }

    /** Waits for every request, fills in {@code statuses} if they are wanted, and only then throws the first error. */
    private static void finishAll(Request[] requests, Status @Nullable [] statuses) throws MPIException {
        MPIException earliest = null;
        for (int i = 0; i < requests.length; i++) {
            try {
                Status status = requests[i] == null ? null : requests[i].finish(statuses != null);
                if (statuses != null) {
                    statuses[i] = status == null ? new Status() : status;
                }
            } catch (MPIException failure) {
                earliest = earliest == null ? failure : earliest;
            }
        }
        if (earliest != null) {
            throw earliest;
        }
    }

    /** Hands out the finishing step at most once, because it writes to the program's buffer. */
    private @Nullable Runnable takeAfterwards() {
        Runnable rest = afterwards;
        afterwards = null;
        return rest;
    }

    /** Runs the finishing step, and drops the jccl requests so that they do not keep the program's buffer alive. */
    private void conclude(CommBacking state) {
        Runnable rest = takeAfterwards();
        first = null;
        second = null;
        try {
            if (rest != null) {
                rest.run();
            }
        } finally {
            state.release();
        }
    }

    private Status status() {
        Status status =
                receives && !cancelled ? new Status(requireNonNull(first).status()) : new Status();
        status.markCancelled(cancelled);
        return status;
    }

    /** Returns null if a wait would return at once, with the result or with an error. */
    private io.jccl.api.@Nullable Request unfinishedPart() {
        try {
            if (comm == null || first == null) {
                return null;
            } else if (!first.test()) {
                return first;
            }
            return second == null || second.test() ? null : second;
        } catch (JcclException reportedByTheWait) {
            return null;
        }
    }

    private static void awaitAnyPart(Request[] requests) {
        List<io.jccl.api.Request> unfinished = new ArrayList<>();
        for (Request request : requests) {
            io.jccl.api.Request part = isActive(request) ? request.unfinishedPart() : null;
            if (part != null) {
                unfinished.add(part);
            } else if (isActive(request)) {
                return;
            }
        }
        try {
            io.jccl.api.Request.awaitAny(unfinished);
        } catch (JcclException reportedByTheWait) {
            return;
        }
    }

    private static int @Nullable [] indexesOf(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Stream.of(statuses).mapToInt(Status::getIndex).toArray();
    }
}
