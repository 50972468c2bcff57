package mpi;

import static java.util.Objects.requireNonNull;

import io.jccl.mpicore.RequestBacking;
import java.nio.Buffer;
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
    @Nullable
    RequestBacking backing;

    /** Creates an inactive request. */
    protected Request(long handle) {
        this.handle = handle;
    }

    Request(RequestBacking started) {
        this(ACTIVE);
        backing = started;
    }

    protected static long getNull() {
        return 0;
    }

    /** Makes it null. The call goes on, and if it fails {@link MPI#Finalize} reports that. */
    @Override
    public void free() throws MPIException {
        MPI.check();
        RequestBacking active = backing;
        if (active != null && !test()) {
            active.abandon();
        }
        backing = null;
        handle = getNull();
        onFree();
    }

    /** Withdraws a receive that is not yet matched. Anything else goes on. */
    public final void cancel() throws MPIException {
        MPI.check();
        if (backing != null) {
            backing.cancel();
        }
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
        RequestBacking active = backing;
        waitFor();
        return statusOf(active);
    }

    public final void waitFor() throws MPIException {
        MPI.check();
        RequestBacking active = backing;
        if (active != null) {
            backing = null;
            handle = isPersistent() ? handle : getNull();
            Errors.CALLS.finish(active);
        }
    }

    /** {@return the status, or null if it has not finished} */
    public final @Nullable Status testStatus() throws MPIException {
        return isDone() ? waitStatus() : null;
    }

    /** As {@link #testStatus}, but the request stays active. */
    public final @Nullable Status getStatus() throws MPIException {
        RequestBacking active = backing;
        if (active == null) {
            return new Status();
        } else if (!active.isDone()) {
            return null;
        }
        return Errors.CALLS.get(active.comm, _ -> {
            active.complete();
            return statusOf(active);
        });
    }

    public final boolean test() throws MPIException {
        boolean finished = isDone();
        if (finished) {
            waitFor();
        }
        return finished;
    }

    /** {@return the status of one that has finished} Its index is {@link MPI#UNDEFINED} if none is under way. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return requireNonNull(finishAny(requests, true));
    }

    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** As {@link #waitAnyStatus}, but returns null at once if none has finished. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        return finishAny(requests, false);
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
        return RequestBacking.areDone(backings(requests)) ? waitAllStatus(requests) : null;
    }

    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /** {@return the statuses of all that have finished, once one has; null if none is under way} */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return finishSome(requests, requests.length, true);
    }

    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indexesOf(waitSomeStatus(requests));
    }

    /** As {@link #waitSomeStatus}, but returns an empty array at once if none has finished. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return finishSome(requests, requests.length, false);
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

    boolean isPersistent() {
        return false;
    }

    void onFree() {}

    private boolean isDone() {
        return backing == null || backing.isDone();
    }

    private static Status statusOf(@Nullable RequestBacking finished) {
        io.jccl.api.Status found = finished == null ? null : finished.status();
        Status status = found == null ? new Status() : new Status(found);
        status.markCancelled(finished != null && finished.isCancelled());
        return status;
    }

    private static @Nullable RequestBacking[] backings(Request[] requests) {
        @Nullable RequestBacking[] backings = new RequestBacking[requests.length];
        for (int i = 0; i < requests.length; i++) {
            backings[i] = requests[i] == null ? null : requests[i].backing;
        }
        return backings;
    }

    private static @Nullable Status finishAny(Request[] requests, boolean waits) throws MPIException {
        Status[] one = finishSome(requests, 1, waits);
        return one == null ? new Status().at(MPI.UNDEFINED) : one.length == 0 ? null : one[0];
    }

    private static Status @Nullable [] finishSome(Request[] requests, int limit, boolean waits) throws MPIException {
        int[] done = RequestBacking.done(backings(requests), limit, waits);
        if (done == null) {
            return null;
        }
        Status[] statuses = new Status[done.length];
        for (int i = 0; i < done.length; i++) {
            statuses[i] = requests[done[i]].waitStatus().at(done[i]);
        }
        return statuses;
    }

    /** Waits for every request, fills in {@code statuses} if they are wanted, and only then throws the first error. */
    private static void finishAll(Request[] requests, Status @Nullable [] statuses) throws MPIException {
        MPIException earliest = null;
        for (int i = 0; i < requests.length; i++) {
            try {
                if (statuses != null) {
                    statuses[i] = requests[i] == null ? new Status() : requests[i].waitStatus();
                } else if (requests[i] != null) {
                    requests[i].waitFor();
                }
            } catch (MPIException failure) {
                earliest = earliest == null ? failure : earliest;
            }
        }
        if (earliest != null) {
            throw earliest;
        }
    }

    private static int @Nullable [] indexesOf(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Stream.of(statuses).mapToInt(Status::getIndex).toArray();
    }
}
