package io.jccl.internal.watchdog;

import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.HeaderMismatch;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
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
    private final Departures departures;
    private final CallQueue calls;
    private final Mailbox mailbox;
    private long quietSinceNanos;
    private boolean progressed = true;

    /** Whether the peers have no need to hear of the failure from this rank. */
    private boolean peersKnow;

    public Watchdog(
            Connections connections, ControlPlane controlPlane, CallQueue calls, Mailbox mailbox, long timeoutNanos) {
        this.peers = new PeerReports(connections, controlPlane, calls);
        this.mismatches = new MismatchDetector(peers, calls);
        this.stalls = new StallDetector(peers, calls, mailbox, timeoutNanos);
        this.departures = new Departures(peers, calls, mailbox);
        this.calls = calls;
        this.mailbox = mailbox;
    }

    public Departures departures() {
        return departures;
    }

    /** Takes in the control messages that have come. */
    public void listen() {
        progressed |= peers.listen();
    }

    /** Says that work has moved or begun. */
    public void noteProgress() {
        progressed = true;
    }

    public void onMismatch(HeaderMismatch found) {
        mismatches.onHeader(found);
    }

    /** Returns the communicator's failure, if it now has one. Call it after listening and then making progress. */
    @OutOfLine
    public @Nullable Failure check(long nowNanos) {
        quietSinceNanos = progressed ? nowNanos : quietSinceNanos;
        progressed = false;
        boolean graceOver = nowNanos - quietSinceNanos > GRACE_NANOS;
        mismatches.checkReports(graceOver && (calls.isBusy() || mailbox.isBusy()));
        MismatchInquiry inquiry = mismatches.inquiry();
        if (inquiry != null) {
            return inquiry.isOver(nowNanos) ? verdict(inquiry) : null;
        }
        Failure overdue = stalls.check(nowNanos);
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

    /** Whether a peer has walked out of the running call, after which what was read from its memory is suspect. */
    public boolean isRunningCallAbandoned() {
        listen();
        if (peers.latest.isEmpty()) {
            return false;
        }
        for (ControlMessage message : peers.latest.values()) {
            if (message.kind() != ControlMessage.Kind.WAITING && message.finishedRuns() < calls.currentRun()) {
                return true;
            }
        }
        return false;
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

    /** Tells the peers of a failure, unless it came from one of them. */
    public void report(Failure failure) {
        if (!peersKnow) {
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
        peersKnow = true;
        return new Failure(Failure.Kind.ABORTED, failed.text(), null);
    }
}
