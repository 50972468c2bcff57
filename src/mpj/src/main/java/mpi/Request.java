package mpi;

import io.jccl.mpicore.RequestBacking;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A send or receive that has been started. It becomes null when a wait or a test finds it finished. A send has copied its
 * data, and is delivered even if nobody waits for it. A receive writes to its buffer only in that wait or test.
 */
public class Request {
    /** Null while the request is inactive. */
    @Nullable
    RequestBacking backing;

    /** Null for a send. */
    private final @Nullable Datatype received;

    Request(@Nullable RequestBacking backing, @Nullable Datatype received) {
        this.backing = backing;
        this.received = received;
    }

    /** {@return the status, which is empty for a send and for a request that was not active} */
    public Status Wait() throws MPIException {
        RequestBacking active = backing;
        if (active == null) {
            return new Status();
        }
        backing = null;
        Errors.CALLS.finish(active);
        io.jccl.api.Status found = active.status();
        Status status = found == null ? new Status() : new Status(found, received);
        status.cancelled = active.isCancelled();
        return status;
    }

    /** {@return the status, or null if it has not finished} */
    public @Nullable Status Test() throws MPIException {
        RequestBacking active = backing;
        return active == null || active.isDone() ? Wait() : null;
    }

    /** Withdraws a receive that is not yet matched. A send goes on. Either must still be waited for. */
    public void Cancel() throws MPIException {
        if (backing != null) {
            backing.cancel();
        }
    }

    /** Makes it null. The call goes on, and if it fails {@link MPI#Finalize} reports that. */
    public void Free() throws MPIException {
        RequestBacking active = backing;
        if (active != null && Test() == null) {
            backing = null;
            active.abandon();
        }
    }

    /** Does nothing: the garbage collector frees it. */
    // The specification has it, and programs call it. The JVM ignores an empty one.
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    /** {@return whether it is inactive} */
    public boolean Is_null() throws MPIException {
        return backing == null;
    }

    /** {@return the status of one that has finished} Its index is {@link MPI#UNDEFINED} if none is active. */
    public static Status Waitany(Request[] requests) throws MPIException {
        Status[] one = finishSome(requests, 1, true);
        return one.length == 0 ? new Status().at(MPI.UNDEFINED) : one[0];
    }

    /** {@return the status of one that has finished, or null} */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        Status[] one = finishSome(requests, 1, false);
        return one.length == 0 ? null : one[0];
    }

    /** No error is thrown until all have ended. */
    public static Status[] Waitall(Request[] requests) throws MPIException {
        Status[] statuses = new Status[requests.length];
        MPIException earliest = null;
        for (int i = 0; i < requests.length; i++) {
            try {
                statuses[i] = (requests[i] == null ? new Status() : requests[i].Wait()).at(i);
            } catch (MPIException failure) {
                earliest = earliest == null ? failure : earliest;
            }
        }
        if (earliest != null) {
            throw earliest;
        }
        return statuses;
    }

    /** {@return their statuses, or null, with none changed, unless all have finished} */
    public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return RequestBacking.areDone(backings(requests)) ? Waitall(requests) : null;
    }

    /** {@return the statuses of all that have finished, once one has; null if none is active} */
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        Status[] statuses = finishSome(requests, requests.length, true);
        return statuses.length == 0 ? null : statuses;
    }

    /** {@return the statuses of all that have finished, which may be none} */
    public static Status[] Testsome(Request[] requests) throws MPIException {
        return finishSome(requests, requests.length, false);
    }

    private static Status[] finishSome(Request[] requests, int limit, boolean waits) {
        int[] done = RequestBacking.done(backings(requests), limit, waits);
        return done == null
                ? new Status[0]
                : IntStream.of(done).mapToObj(i -> requests[i].Wait().at(i)).toArray(Status[]::new);
    }

    private static @Nullable RequestBacking[] backings(Request[] requests) {
        @Nullable RequestBacking[] backings = new RequestBacking[requests.length];
        for (int i = 0; i < requests.length; i++) {
            backings[i] = requests[i] == null ? null : requests[i].backing;
        }
        return backings;
    }
}
