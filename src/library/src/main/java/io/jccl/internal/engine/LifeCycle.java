package io.jccl.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jccl.api.JcclException;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.log.Log;
import io.jccl.internal.memory.HeapReserve;
import io.jccl.internal.memory.MemoryGoneException;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.reduce.CombinerException;
import io.jccl.internal.watchdog.Departures;
import io.jccl.internal.watchdog.Watchdog;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** How a communicator ends: by a failure, an abort or {@code close()}. But for an abort, it changes under its engine's lock. */
final class LifeCycle {
    /** A communicator only ever moves down this list. The architecture page draws it. */
    private enum State {
        RUNNING,
        /** Some thread has called {@code abort}, and whoever next has the lock fails it. */
        ABORTING,
        /** Every call throws. It listens to its peers until the program closes it. */
        FAILED,
        /** {@code close()} waits for nobody, so messages that were already sent are still being delivered. */
        CLOSING,
        /** It has said goodbye. Peers may still be reading its shared memory, or sending with its tags. */
        GONE,
        /** Every peer has said goodbye too, so its tags and shared memory serve other communicators. */
        RELEASED
    }

    /** What its peers are told as it closes. {@code reason} completes "rank 3 …", and {@code failure} ends what is still pending. */
    private record Goodbye(String reason, Failure failure, BitSet abandonedPeers) {}

    private final Network network;
    private final Connections connections;
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final CallOrder callOrder;
    private final Watchdog watchdog;
    private final CloseCheck closeCheck;

    /** Made beforehand, for when there is no memory or no stack left to make a better one. */
    private final Failure lastResort = Failure.of("the JVM ran out of memory or of stack inside a call");

    private final AtomicReference<State> state = new AtomicReference<>(State.RUNNING);
    private volatile @Nullable Failure abortRequest;
    private @Nullable Failure failure;
    private @Nullable Goodbye goodbye;

    /** Whether it closed with nothing left half done, on this rank's side. */
    private boolean orderly;

    private boolean peersKnowFailure;

    /** Running out of memory or stack can interrupt {@link #carryOutFailure}, which must then be run again. */
    private volatile boolean failing;

    LifeCycle(
            Network network,
            Connections connections,
            CallQueue calls,
            Mailbox mailbox,
            CallOrder callOrder,
            Watchdog watchdog,
            CloseCheck closeCheck) {
        this.network = network;
        this.connections = connections;
        this.calls = calls;
        this.mailbox = mailbox;
        this.callOrder = callOrder;
        this.watchdog = watchdog;
        this.closeCheck = closeCheck;
    }

    /** Whether nothing has ended it, or asked to. Any thread may ask. */
    boolean isRunning() {
        return state.get() == State.RUNNING;
    }

    /** Any thread may ask. */
    boolean isClosed() {
        return state.get().compareTo(State.CLOSING) >= 0;
    }

    boolean isReleased() {
        return state.get() == State.RELEASED;
    }

    @Nullable
    Failure failure() {
        return failure;
    }

    /** The failure, if the program has not been told of it. */
    @Nullable
    Failure unseenFailure() {
        return failure == null || failure.isSeen() ? null : failure;
    }

    /** For any thread, without the lock. Returns whether it was still running. */
    synchronized boolean requestAbort(Failure reason) {
        if (!isRunning()) {
            return false;
        }
        reason.markSeen();
        abortRequest = reason;
        return state.compareAndSet(State.RUNNING, State.ABORTING);
    }

    /** Whether it has work although no operation is pending. */
    boolean isWindingDown() {
        State now = state.get();
        return now != State.RUNNING
                && (failing
                        || now == State.ABORTING
                        || (now != State.RELEASED && watchdog.departures().needsListener()));
    }

    /** All the work that is left once it is not running. Returns whether anything moved. */
    boolean windDown() {
        if (failing) {
            carryOutFailure();
        } else if (state.get() == State.ABORTING) {
            Failure reason = requireNonNull(abortRequest);
            fail(reason.kind() == Failure.Kind.MISMATCH ? reason : reason.blaming(connections.rank()));
        } else if (state.get() == State.CLOSING) {
            return deliver();
        }
        return false;
    }

    /** Fails it for something that this rank's own work threw. */
    void failLocally(Throwable thrown) {
        if (!beginToFail(lastResort)) {
            return;
        }
        try {
            HeapReserve.releaseAfter(thrown);
            boolean explained = thrown instanceof CombinerException || thrown instanceof MemoryGoneException;
            String where = calls.isBusy() && calls.currentSequence() > calls.finishedCalls()
                    ? calls.describeCurrent() + ": "
                    : "";
            failure = new Failure(
                            Failure.Kind.OTHER,
                            where + (explained ? thrown.getMessage() : thrown.toString()),
                            explained ? thrown.getCause() : thrown)
                    .blaming(connections.rank());
        } catch (RuntimeException | Error again) {
            HeapReserve.releaseAfter(again);
        }
        carryOutFailure();
    }

    void fail(Failure reason) {
        if (beginToFail(reason)) {
            carryOutFailure();
        }
    }

    /** Fails what is pending with {@code closed}, and starts to say goodbye. {@code reason} completes "rank 3 …". */
    void close(String reason, Failure closed, boolean tidy) {
        Failure unseen = failure == null ? watchdog.unseenFailure() : null;
        if (unseen != null) {
            fail(unseen);
        }
        boolean interrupted = calls.isBusy();
        watchdog.beforeClosing();
        callOrder.close(closed);
        calls.close(closed);
        BitSet abandonedPeers = mailbox.stopAccepting(closed);
        goodbye = new Goodbye(reason, closed, abandonedPeers);
        orderly = tidy && failure == null && !interrupted && abandonedPeers.isEmpty();
        state.set(State.CLOSING);
        deliver();
        if (state.get() == State.CLOSING) {
            watchdog.departures().sayClosing(orderly, reason, abandonedPeers);
        }
    }

    /** The periodic work of one that is closed, which ends in its release. Returns whether anything moved. */
    boolean tickClosed() {
        Departures departures = watchdog.departures();
        if (mailbox.isBusy()) {
            Failure closed = requireNonNull(goodbye).failure();
            if (departures.hasPeerFailed()) {
                orderly = false;
                mailbox.close(closed);
            }
            departures.giveUpOnClosedPeers(closed);
        }
        boolean moved = state.get() == State.CLOSING && deliver();
        if (state.get() == State.GONE && (departures.arePeersGone() || departures.isDiscarded())) {
            release(orderly && departures.isClean(), departures.areTagsRetired());
            if (!departures.isDiscarded()) {
                connections.free();
            }
            Failure mistake = orderly ? closeCheck.checkAfterGoodbyes() : null;
            if (mistake != null) {
                network.noteLateFailure(mistake);
            }
        }
        return moved;
    }

    /** Ends a closed one that some ranks may never have made, and so waits for no goodbye. Its tags stay taken. */
    void discard() {
        if (!isReleased()) {
            watchdog.departures().sayDiscarded("gave up");
            release(false, false);
        }
    }

    private void release(boolean tagsAreClean, boolean tagsAreRetired) {
        state.set(State.RELEASED);
        network.release(connections.address(connections.rank()), tagsAreClean);
        network.drains().add(connections.leftovers(), tagsAreRetired);
    }

    /** Moves the messages that were sent before it closed, and says goodbye once they have all left. */
    private boolean deliver() {
        boolean moved = mailbox.isBusy() && mailbox.progress();
        if (!mailbox.isBusy()) {
            Goodbye last = requireNonNull(goodbye);
            state.set(State.GONE);
            mailbox.close(last.failure());
            watchdog.departures().sayGone(orderly, last.reason(), last.abandonedPeers());
        }
        return moved;
    }

    /** Returns false if it has failed before: the first failure is the one that counts. */
    private boolean beginToFail(Failure reason) {
        if (goodbye == null) {
            state.set(State.FAILED);
        }
        if (failure != null) {
            return false;
        }
        failure = reason;
        failing = true;
        return true;
    }

    // Peers are told first, so that they stop trusting this rank's memory before its caller gets that back.
    private void carryOutFailure() {
        Failure reason = requireNonNull(failure);
        try {
            if (!peersKnowFailure) {
                watchdog.report(reason);
            }
            peersKnowFailure = true;
        } catch (JcclException unsent) {
            peersKnowFailure = true;
            Log.warn("peers could not be told of a failure: " + unsent.getMessage());
        } catch (VirtualMachineError exhausted) {
            HeapReserve.releaseAfter(exhausted);
        }
        try {
            callOrder.close(reason);
            calls.close(reason);
            mailbox.close(reason);
            failing = !peersKnowFailure;
        } catch (VirtualMachineError exhausted) {
            HeapReserve.releaseAfter(exhausted);
        }
    }
}
