package io.jccl.internal.watchdog;

import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.HeaderMismatch;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Receive;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a communicator has failed: by a mismatch, a timeout, or a peer that failed or closed. Peers report
 * trouble in control messages, so a healthy call sends nothing for the watchdog.
 */
public final class Watchdog {

    private final PeerReports peers;
    private final DeadlockDetector deadlocks;
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final long timeoutNanos;
    private final Mistakes mistakes;
    private final Thread creator = Thread.currentThread();

    // Each is made on first use, so that a healthy job's start does not load its classes.
    private @Nullable MismatchDetector mismatches;
    private @Nullable StallDetector stalls;
    private @Nullable StarvationDetector starvation;
    private @Nullable Departures departures;

    private long movedNanos;
    private long heardNanos;
    private boolean progressed = true;
    private boolean heard = true;

    /** Whether the failure is a mismatch, of which the peers have heard. */
    private boolean peersKnow;

    /** The report that the failure came from, if it was a peer's. */
    private @Nullable ControlMessage cause;

    public Watchdog(
            Connections connections,
            ControlPlane controlPlane,
            DeadlockDetector deadlocks,
            CallQueue calls,
            Mailbox mailbox,
            long timeoutNanos,
            Mistakes mistakes) {
        this.peers = new PeerReports(connections, controlPlane, calls, mailbox);
        this.deadlocks = deadlocks;
        this.timeoutNanos = timeoutNanos;
        this.mistakes = mistakes;
        this.calls = calls;
        this.mailbox = mailbox;
    }

    public Departures departures() {
        departures = departures == null ? new Departures(peers, calls, mailbox) : departures;
        return departures;
    }

    /** Part of {@link #check}. A closed communicator calls it alone, since its buffered messages still need credit. */
    public void checkCredit(long nowNanos) {
        if (starvation == null && mailbox.isStarved()) {
            starvation = new StarvationDetector(peers.connections, deadlocks, mailbox);
        }
        if (starvation != null) {
            starvation.check(nowNanos);
        }
    }

    /** Lets the sends go on that lack credit from these ranks of the transport. */
    public void raiseBudget(BitSet deadlockedRanks) {
        if (starvation != null) {
            starvation.raiseBudget(deadlockedRanks);
        }
    }

    /** Reads the control messages that have arrived. */
    public void listen() {
        heard |= peers.listen();
    }

    /** Tells the ranks that have asked that this one is alive. {@code inBackground} says that its program is outside the library. */
    public void answerRollCalls(boolean inBackground) {
        if (peers.rollCall != null) {
            peers.rollCall.answer(inBackground);
        }
    }

    /** Whether a peer has reported that its wait timed out. */
    public boolean hasPeerStalled() {
        return peers.failure != null && peers.failure.kind() == ControlMessage.Kind.STALLED;
    }

    /** The survivors of this failure. The ranks that it blames count as lost, but for those that have said that they are waiting too. */
    public Survivors survivors(Failure failure) {
        BitSet lost = new BitSet();
        for (int rank : failure.blamedRanks()) {
            lost.set(rank, !peers.rollCall().isWaiting(rank));
        }
        peers.survivors().excuse(lost);
        return peers.survivors();
    }

    /** Records that work has moved or begun, which restarts the stall clock. */
    public void noteProgress() {
        progressed = true;
    }

    public void noteEmptyProbe(Receive probe) {
        stalls().waits.noteEmptyProbe(probe);
    }

    public void reportCredit(int peer, long receivedBytes) {
        peers.audience.tell(peer, ControlMessage.credit(peers.rank(), receivedBytes));
    }

    public void onMismatch(HeaderMismatch found) {
        mismatches().onHeader(found);
    }

    /** How long the program has waited with nothing moving, as of the last check. */
    public long waitedNanos() {
        return stalls == null ? 0 : stalls.waitedNanos();
    }

    /** Describes the wait that the last check found. Call it only if {@link #waitedNanos} is not 0. */
    public String describeWait() {
        return stalls().waits.describe();
    }

    /** Drops the last check's reference to the awaited operation, so that its memory can be collected. */
    public void forgetWait() {
        if (stalls != null) {
            stalls.waits.forget();
        }
    }

    public void addWaits(RankWaits rank) {
        rank.stillNanos = Math.min(rank.stillNanos, progressed ? 0 : System.nanoTime() - movedNanos);
        stalls().addWaits(rank, creator);
        forgetWait();
    }

    /** Returns the communicator's failure, if it now has one. Call it after listening and then making progress. */
    public @Nullable Failure check(long nowNanos) {
        movedNanos = progressed ? nowNanos : movedNanos;
        heardNanos = progressed || heard ? nowNanos : heardNanos;
        progressed = false;
        heard = false;
        boolean graceOver = nowNanos - heardNanos > Durations.LATE_DATA_NANOS;
        boolean busy = calls.isBusy() || mailbox.isBusy();
        MismatchInquiry inquiry = findInquiry(graceOver && busy);
        if (inquiry != null) {
            return inquiry.isOver(nowNanos) ? verdict(inquiry) : null;
        }
        Failure overdue = checkStall(nowNanos, busy);
        checkCredit(nowNanos);
        ControlMessage failed = peers.failure;
        if (overdue != null || (failed == null && peers.goodbyes.isEmpty())) {
            return overdue;
        } else if (failed == null) {
            return departures().findAbandonedWork(graceOver);
        }
        // A peer has failed. This rank holds off in two cases: its own timeout is near, and will give a better message;
        // or it is only behind, and can still finish a call that the peer finished.
        boolean stalledToo = failed.kind() == ControlMessage.Kind.STALLED && waitedNanos() > timeoutNanos / 2;
        boolean catchingUp = calls.isBusy() && failed.finishedCalls() >= calls.currentSequence() && !graceOver;
        return stalledToo || catchingUp ? null : failureOf(failed);
    }

    /** A failure that peers have reported and that no call of this rank has met, for {@code close} to throw. */
    public @Nullable Failure unseenFailure() {
        listen();
        MismatchInquiry inquiry = findInquiry(true);
        if (inquiry != null) {
            return verdict(inquiry);
        }
        return peers.failure == null ? null : failureOf(peers.failure);
    }

    /**
     * Notes the peers of unfinished calls before closing drops those calls, so that the peers get this rank's goodbye.
     */
    public void beforeClosing() {
        peers.addPartners();
    }

    /** Tells the peers of a failure, unless they have all heard of it. */
    public void report(Failure failure) {
        // A peer that is told of no blame takes it for the sender's own, so a rank whose heap is full need not say so.
        int[] blamed = failure.blamedRanks();
        if ((cause == null || peers.audience.sparse)
                && !(blamed.length == 1 && blamed[0] == peers.rank())
                && blamed.length > 0) {
            for (ControlMessage part : peers.rollCall().listing(ControlMessage.Kind.BLAME, blamed)) {
                peers.tellAll(part.kind(), _ -> part);
            }
        }
        if (cause != null && peers.audience.sparse) {
            peers.tellAll(cause.kind(), cause.text());
        } else if (cause == null && !peersKnow) {
            String text = failure.kind() == Failure.Kind.ABORTED
                    ? failure.message()
                    : "rank " + peers.rank() + " failed: " + failure.message();
            peers.tellAll(
                    failure.kind() == Failure.Kind.STALL ? ControlMessage.Kind.STALLED : ControlMessage.Kind.FAILED,
                    text);
        }
    }

    private @Nullable MismatchInquiry findInquiry(boolean cannotGoOn) {
        return mismatches == null && peers.latest.isEmpty()
                ? null
                : mismatches().checkReports(cannotGoOn);
    }

    private @Nullable Failure checkStall(long nowNanos, boolean busy) {
        long stillNanos = nowNanos - movedNanos;
        try {
            boolean needed = stalls != null
                    || (busy && (stillNanos > Durations.FIRST_STALL_CHECK_NANOS || !peers.latest.isEmpty()));
            return needed ? stalls().check(nowNanos, stillNanos) : null;
        } catch (OutOfMemoryError heapIsFull) {
            // A short wait must survive a full heap, so the detector is made at a later check.
            if (stalls != null || stillNanos > Durations.ANNOUNCE_WAIT_NANOS) {
                throw heapIsFull;
            }
            return null;
        }
    }

    private MismatchDetector mismatches() {
        mismatches = mismatches == null ? new MismatchDetector(peers, calls) : mismatches;
        return mismatches;
    }

    private StallDetector stalls() {
        stalls = stalls == null ? new StallDetector(peers, deadlocks, calls, mailbox, timeoutNanos, mistakes) : stalls;
        return stalls;
    }

    private Failure verdict(MismatchInquiry finished) {
        peersKnow = true;
        return finished.verdict();
    }

    private Failure failureOf(ControlMessage failed) {
        cause = failed;
        Failure failure = new Failure(Failure.Kind.ABORTED, failed.text(), null);
        BitSet blamed = peers.rollCall().blamedBy(failed.from());
        return blamed.isEmpty() ? failure.blaming(failed.from()) : failure.blaming(blamed);
    }
}
