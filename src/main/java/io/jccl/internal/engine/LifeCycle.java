package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.HeapReserve;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.reduce.CombinerException;
import io.jccl.internal.watchdog.Watchdog;
import org.jspecify.annotations.Nullable;

/** How a communicator ends: by a failure, an abort or {@code close()}. It changes under its engine's lock. */
final class LifeCycle {
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final CallOrder callOrder;
    private final Watchdog watchdog;

    /** Made beforehand, for when there is no memory or no stack left to make a better one. */
    private final Failure lastResort = Failure.of("the JVM ran out of memory or of stack inside a call");

    private volatile @Nullable Failure abortRequest;
    private volatile @Nullable CloseProtocol closeProtocol;
    private @Nullable Failure failure;
    private volatile boolean running = true;

    /** Whether peers have been told of the failure. */
    private boolean reported;

    /** Whether carrying out the failure is unfinished. An error can cut that short, and it then goes on later. */
    private volatile boolean failing;

    LifeCycle(CallQueue calls, Mailbox mailbox, CallOrder callOrder, Watchdog watchdog) {
        this.callOrder = callOrder;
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

    /** Whether it has work although nothing is pending. */
    boolean isWindingDown() {
        if (running) {
            return false;
        }
        CloseProtocol closing = closeProtocol;
        return failing
                || (abortRequest != null && failure == null && closing == null)
                || (watchdog.departures().needsListener() && (closing == null || !closing.isReleased()));
    }

    /** All the work that is left once it is not running. Returns whether anything moved. */
    boolean windDown() {
        CloseProtocol closing = closeProtocol;
        Failure aborted = abortRequest;
        if (failing) {
            carryOutFailure();
        } else if (closing != null) {
            return closing.progress();
        } else if (aborted != null) {
            fail(aborted);
        }
        return false;
    }

    /** Fails it for something that this rank's own work threw. */
    void failLocally(Throwable thrown) {
        running = false;
        if (failure != null) {
            return;
        }
        failure = lastResort;
        failing = true;
        try {
            HeapReserve.releaseAfter(thrown);
            boolean explained = thrown instanceof CombinerException || thrown instanceof MemoryGoneException;
            String where =
                    calls.isBusy() && calls.currentRun() > calls.finishedRuns() ? calls.describeCurrent() + ": " : "";
            failure = new Failure(
                    Failure.Kind.OTHER,
                    where + (explained ? thrown.getMessage() : thrown.toString()),
                    explained ? thrown.getCause() : thrown);
        } catch (RuntimeException | Error again) {
            HeapReserve.releaseAfter(again);
        }
        carryOutFailure();
    }

    void fail(Failure reason) {
        if (failure == null) {
            failure = reason;
            running = false;
            failing = true;
            carryOutFailure();
        }
    }

    /** Fails what is pending with {@code closed}, and starts to say goodbye. {@code reason} completes "rank 3 …". */
    void close(String reason, Failure closed, boolean tidy) {
        Failure unseen = failure == null ? watchdog.unseenFailure() : null;
        if (unseen != null) {
            fail(unseen);
        }
        running = false;
        boolean interrupted = calls.isBusy();
        watchdog.beforeClosing();
        callOrder.close(closed);
        calls.close(closed);
        closeProtocol = new CloseProtocol(
                mailbox, watchdog.departures(), reason, closed, tidy && failure == null && !interrupted);
    }

    /** For one that is closed, and waits for no goodbye. */
    void markReleased() {
        requireNonNull(closeProtocol).markReleased();
    }

    /** The failure, if the program has not been told of it. */
    @Nullable
    Failure unseenFailure() {
        return failure == null || failure.isSeen() ? null : failure;
    }

    // Peers hear first: they must not trust this rank's memory once its caller has it back.
    private void carryOutFailure() {
        Failure reason = requireNonNull(failure);
        try {
            if (!reported) {
                watchdog.report(reason);
            }
            reported = true;
        } catch (JcclException unsent) {
            reported = true;
            Log.warn("peers could not be told of a failure: " + unsent.getMessage());
        } catch (VirtualMachineError exhausted) {
            HeapReserve.releaseAfter(exhausted);
        }
        try {
            callOrder.close(reason);
            calls.close(reason);
            mailbox.close(reason);
            failing = !reported;
        } catch (VirtualMachineError exhausted) {
            HeapReserve.releaseAfter(exhausted);
        }
    }
}
