package io.jccl.internal.watchdog;

import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.HeaderMismatch;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Receive;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a communicator has failed: by a mismatch, a stall, or a peer that failed or left. Trouble is pushed, in
 * control messages, so nothing here runs while calls go well.
 */
public final class Watchdog {
    /** How long data that a peer sent before its last control message is given to arrive. */
    private static final long GRACE_NANOS = 500_000_000;

    private final PeerReports peers;
    private final MismatchDetector mismatches;
    private final StallDetector stalls;
    private final Standstill standstill;
    private final Departures departures;
    private final CallQueue calls;
    private final Mailbox mailbox;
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
            WaitCircles circles,
            CallQueue calls,
            Mailbox mailbox,
            long timeoutNanos,
            Mistakes mistakes) {
        this.peers = new PeerReports(connections, controlPlane, calls, mailbox);
        this.mismatches = new MismatchDetector(peers, calls);
        this.stalls = new StallDetector(peers, calls, mailbox, timeoutNanos, mistakes);
        this.standstill = new Standstill(connections, circles, peers, mailbox, stalls.waits, mistakes);
        this.departures = new Departures(peers, calls, mailbox);
        this.calls = calls;
        this.mailbox = mailbox;
    }

    public Departures departures() {
        return departures;
    }

    public Standstill standstill() {
        return standstill;
    }

    /** Takes in the control messages that have come. */
    public void listen() {
        heard |= peers.listen();
    }

    /** Says that work has moved or begun. */
    public void noteProgress() {
        progressed = true;
    }

    public void noteFruitless(Receive probe) {
        stalls.waits.noteFruitless(probe);
    }

    public void reportCredit(int peer, long receivedBytes) {
        peers.audience.tell(peer, ControlMessage.of(ControlMessage.Kind.CREDIT, peers.rank(), 0, receivedBytes, false));
    }

    public void onMismatch(HeaderMismatch found) {
        mismatches.onHeader(found);
    }

    /** How long the program has waited with nothing moving, as of the last check. */
    public long waitedNanos() {
        return stalls.waitedNanos();
    }

    /** Only if {@link #waitedNanos} is not 0. */
    public String describeWait() {
        return stalls.waits.describe();
    }

    /** Call it when a check is over and its wait has been described. */
    public void forgetWait() {
        stalls.waits.forget();
    }

    public void addWaits(RankWaits rank) {
        standstill.addWaits(rank, progressed ? 0 : System.nanoTime() - movedNanos);
        forgetWait();
    }

    /** Returns the communicator's failure, if it now has one. Call it after listening and then making progress. */
    @OutOfLine
    public @Nullable Failure check(long nowNanos) {
        movedNanos = progressed ? nowNanos : movedNanos;
        heardNanos = progressed || heard ? nowNanos : heardNanos;
        progressed = false;
        heard = false;
        boolean graceOver = nowNanos - heardNanos > GRACE_NANOS;
        mismatches.checkReports(graceOver && (calls.isBusy() || mailbox.isBusy()));
        MismatchInquiry inquiry = mismatches.inquiry();
        if (inquiry != null) {
            return inquiry.isOver(nowNanos) ? verdict(inquiry) : null;
        }
        Failure overdue = stalls.check(nowNanos, nowNanos - movedNanos);
        standstill.checkWaits(stalls.waitedNanos());
        standstill.checkCredit(nowNanos);
        ControlMessage failed = peers.failure;
        if (overdue != null || (failed == null && peers.goodbyes.isEmpty())) {
            return overdue;
        } else if (failed == null) {
            return departures.findAbandonedWork(graceOver);
        }
        // A rank stalled by the same cause should say so itself. One that only lags should finish what the other did.
        boolean stalledToo = failed.kind() == ControlMessage.Kind.STALLED && stalls.isNearlyOverdue();
        boolean catchingUp = calls.isBusy() && failed.finishedRuns() >= calls.currentRun() && !graceOver;
        return stalledToo || catchingUp ? null : failureOf(failed);
    }

    /** A failure that peers have reported and that no call of this rank has met, for {@code close} to throw. */
    public @Nullable Failure unseenFailure() {
        listen();
        mismatches.checkReports(true);
        MismatchInquiry inquiry = mismatches.inquiry();
        if (inquiry != null) {
            return verdict(inquiry);
        }
        return peers.failure == null ? null : failureOf(peers.failure);
    }

    /** For a rank that is about to drop its calls without failing. */
    public void beforeClosing() {
        peers.addPartners();
    }

    /** Tells the peers of a failure, unless they have all heard of it. */
    public void report(Failure failure) {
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

    private Failure verdict(MismatchInquiry finished) {
        peersKnow = true;
        return finished.verdict();
    }

    private Failure failureOf(ControlMessage failed) {
        cause = failed;
        return new Failure(Failure.Kind.ABORTED, failed.text(), null);
    }
}
