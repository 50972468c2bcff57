package io.jccl.internal.engine;

import io.jccl.api.JcclException;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.reduce.CombinerException;
import io.jccl.internal.watchdog.Watchdog;
import org.jspecify.annotations.Nullable;

/** How a communicator ends: by a failure, an abort or {@code close()}. It changes under its engine's lock. */
final class LifeCycle {
    private static final Failure CLOSED =
            Failure.of("the communicator was closed while this operation was pending; await requests before close()");

    private final CallQueue calls;
    private final Mailbox mailbox;
    private final Watchdog watchdog;
    private volatile @Nullable Failure abortRequest;
    private volatile @Nullable CloseProtocol closeProtocol;
    private @Nullable Failure failure;
    private volatile boolean running = true;

    LifeCycle(CallQueue calls, Mailbox mailbox, Watchdog watchdog) {
        this.calls = calls;
        this.mailbox = mailbox;
        this.watchdog = watchdog;
    }

    /** Whether nothing has ended it, or asked to. */
    boolean isRunning() {
        return running;
    }

    /** Null until it is closed. Any thread may ask. */
    @Nullable
    CloseProtocol closeProtocol() {
        return closeProtocol;
    }

    @Nullable
    Failure failure() {
        return failure;
    }

    /** For any thread, without the lock. Returns whether the request is news. */
    boolean requestAbort(Failure reason) {
        if (abortRequest != null || closeProtocol != null) {
            return false;
        }
        reason.markSeen();
        abortRequest = reason;
        running = false;
        return true;
    }

    boolean hasUnservedAbort() {
        return abortRequest != null && failure == null && closeProtocol == null;
    }

    /** All the work that is left once it is not running. Returns whether anything moved. */
    boolean windDown() {
        CloseProtocol closing = closeProtocol;
        Failure aborted = abortRequest;
        if (closing != null) {
            return closing.progress();
        } else if (aborted != null) {
            fail(aborted);
        }
        return false;
    }

    /** Fails it for something that this rank's own work threw. */
    void failLocally(Throwable thrown) {
        boolean explained = thrown instanceof CombinerException || thrown instanceof MemoryGoneException;
        String where = calls.isBusy() ? calls.describeCurrent() + ": " : "";
        fail(new Failure(
                Failure.Kind.OTHER,
                where + (explained ? thrown.getMessage() : thrown.toString()),
                explained ? thrown.getCause() : thrown));
    }

    // Peers hear first: they must not trust this rank's memory once its caller has it back.
    void fail(Failure reason) {
        if (failure == null) {
            failure = reason;
            running = false;
            try {
                watchdog.report(reason);
            } catch (JcclException unsent) {
                Log.warn("peers could not be told of a failure: " + unsent.getMessage());
            }
            calls.close(reason);
            mailbox.close(reason);
        }
    }

    /** Fails what is pending, and starts to say goodbye. {@code reason} completes "rank 3 …". */
    void close(String reason) {
        Failure unseen = failure == null ? watchdog.unseenFailure() : null;
        if (unseen != null) {
            fail(unseen);
        }
        running = false;
        boolean interrupted = calls.isBusy();
        calls.close(CLOSED);
        closeProtocol =
                new CloseProtocol(mailbox, watchdog.departures(), reason, CLOSED, failure == null && !interrupted);
    }

    /** The failure, if the program has not been told of it. */
    @Nullable
    Failure unseenFailure() {
        return failure == null || failure.isSeen() ? null : failure;
    }
}
