package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call that has been started. It becomes null when a wait or a test finds it finished. */
public class Request implements Freeable {
    static final long ACTIVE = 1;

    /** 0 if it is null. */
    protected long handle;

    /** For a subclass that must keep its buffers alive. jccl keeps those of its own calls. */
    protected @Nullable Buffer sendBuf;

    protected @Nullable Buffer recvBuf;

    /** Null while nothing is under way. */
    private @Nullable CommState comm;

    private List<io.jccl.api.Request> parts = List.of();
    private boolean receives;
    private boolean cancelled;
    private @Nullable Runnable afterwards;

    /** One with nothing under way. */
    protected Request(long handle) {
        this.handle = handle;
    }

    Request(Call started) {
        this(ACTIVE);
        begin(started);
    }

    protected static long getNull() {
        return 0;
    }

    /** Makes it null. The call goes on, and if it fails {@link MPI#Finalize} reports that. */
    @Override
    public void free() throws MPIException {
        MPI.check();
        if (comm != null && !test()) {
            FreedRequests.add(comm, parts, receives, takeAfterwards());
        }
        comm = null;
        parts = List.of();
        handle = getNull();
        onFree();
    }

    /** Withdraws a receive that is not yet matched. Anything else goes on. */
    public final void cancel() throws MPIException {
        MPI.check();
        cancelled |= comm != null && receives && parts.getFirst().cancel();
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
        MPI.check();
        CommState state = comm;
        if (state == null) {
            return new Status();
        }
        comm = null;
        handle = isPersistent() ? handle : getNull();
        try {
            try {
                io.jccl.api.Request.awaitAll(parts);
                return status();
            } finally {
                conclude(state);
            }
        } catch (Fault | JcclException | IllegalStateException thrown) {
            throw Errors.handle(state, thrown);
        }
    }

    public final void waitFor() throws MPIException {
        waitStatus();
    }

    /** {@return the status, or null if it has not finished} */
    public final @Nullable Status testStatus() throws MPIException {
        return unfinishedPart() == null ? waitStatus() : null;
    }

    /** The same, but it does not become null. */
    public final @Nullable Status getStatus() throws MPIException {
        CommState state = comm;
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
        return testStatus() != null;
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

    /** The same, or null if none has finished. */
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
        MPIException first = null;
        for (int i = 0; i < requests.length; i++) {
            try {
                statuses[i] = requests[i] == null ? new Status() : requests[i].waitStatus();
            } catch (MPIException failure) {
                first = first == null ? failure : first;
            }
        }
        if (first != null) {
            throw first;
        }
        return statuses;
    }

    public static void waitAll(Request[] requests) throws MPIException {
        waitAllStatus(requests);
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

    /** The same, without waiting for one. */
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

    final void begin(Call started) {
        started.comm.retain();
        comm = started.comm;
        parts = started.requests;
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

    /** It writes to the program's buffer, and so must run only once. */
    private @Nullable Runnable takeAfterwards() {
        Runnable rest = afterwards;
        afterwards = null;
        return rest;
    }

    /** A finished request must not keep the program's buffer alive. */
    private void conclude(CommState state) {
        Runnable rest = takeAfterwards();
        parts = List.of();
        try {
            if (rest != null) {
                rest.run();
            }
        } finally {
            state.release();
        }
    }

    private Status status() {
        Status status = receives && !cancelled ? new Status(parts.getFirst().status()) : new Status();
        status.markCancelled(cancelled);
        return status;
    }

    /** Null if a wait would return at once, with the result or with an error. */
    private io.jccl.api.@Nullable Request unfinishedPart() {
        for (int i = 0; comm != null && i < parts.size(); i++) {
            try {
                if (!parts.get(i).test()) {
                    return parts.get(i);
                }
            } catch (JcclException reportedByTheWait) {
                return null;
            }
        }
        return null;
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
