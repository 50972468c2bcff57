package io.jccl.internal.watchdog;

import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.log.Log;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.operation.Attention;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Message;
import java.util.BitSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the clock on what a rank waits for. It runs only while the program waits and nothing moves. Slow is not broken: only
 * a timeout turns waiting into failure.
 */
final class StallDetector {
    private static final long WATCH_NANOS = 250_000_000;
    private static final long ANNOUNCE_NANOS = 1_000_000_000;
    private static final long WARN_OF_UNMATCHED_NANOS = 6_000_000_000L;
    private static final long WARN_NANOS = 60_000_000_000L;

    /** A longer gap between two looks was not spent waiting: the program was elsewhere, or the process was stopped. */
    private static final long LONGEST_GAP_NANOS = 500_000_000;

    final Waits waits;

    private final PeerReports peers;
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final long timeoutNanos;
    private final Mistakes mistakes;
    private long lastLookNanos;
    private long waitedNanos;
    private boolean waiting;
    private long announcedRun;
    private long runWithMissing;
    private String missing = "";
    private boolean warned;

    StallDetector(PeerReports peers, CallQueue calls, Mailbox mailbox, long timeoutNanos, Mistakes mistakes) {
        this.peers = peers;
        this.calls = calls;
        this.mailbox = mailbox;
        this.timeoutNanos = timeoutNanos;
        this.mistakes = mistakes;
        this.waits = new Waits(calls, mailbox);
    }

    /**
     * Announces a slow collective, warns once of a very slow operation, and returns the failure of an overdue one.
     *
     * @param stillNanos how long nothing has moved
     */
    @Nullable
    Failure check(long nowNanos, long stillNanos) {
        waits.look(nowNanos);
        boolean waitsNow = waits.attention != Attention.NONE && !waits.onlyProbes;
        waitedNanos = waiting && waitsNow
                ? Math.min(stillNanos, waitedNanos + Math.min(nowNanos - lastLookNanos, LONGEST_GAP_NANOS))
                : 0;
        waiting = waitsNow;
        lastLookNanos = nowNanos;
        // A slow message announces the last collective too: a mismatch in one that only sent may be why it is slow.
        if ((calls.isBusy() || mailbox.isBusy()) && announcedRun != calls.currentRun() && shouldAnnounce(stillNanos)) {
            announcedRun = calls.currentRun();
            peers.tellAll(ControlMessage.Kind.WAITING, "");
        }
        if (peers.audience.sparse && stillNanos > WATCH_NANOS) {
            keepInTouch();
        }
        if (waitedNanos > timeoutNanos) {
            return new Failure(
                    Failure.Kind.STALL,
                    describe() + ". That is over the timeout; raise it if they are only slow",
                    null);
        }
        warn();
        return null;
    }

    /** As of the last check. */
    long waitedNanos() {
        return waitedNanos;
    }

    /** Whether this rank's own timeout is near. */
    boolean isNearlyOverdue() {
        return waitedNanos > timeoutNanos / 2;
    }

    private void warn() {
        if (waitedNanos > WARN_NANOS && !warned) {
            Log.warn(describe() + ". It goes on waiting; the timeout setting would make this an error");
        } else if (waitedNanos > WARN_OF_UNMATCHED_NANOS
                && waits.attention == Attention.WAITING
                && !mistakes.hasWarned(WaitCircles.WARNING)
                && !waits.describeUnmatched().isEmpty()) {
            mistakes.warnOnce(WaitCircles.WARNING, describe() + ". It goes on waiting; check the tags");
        }
        warned = waitedNanos > WARN_NANOS;
    }

    private long announceNanos() {
        return Math.min(ANNOUNCE_NANOS, timeoutNanos / 3);
    }

    // A peer that has announced this call has a shorter timeout, or came sooner. Either way it needs to know who is
    // here.
    private boolean shouldAnnounce(long stillNanos) {
        return stillNanos > announceNanos()
                || (!peers.latest.isEmpty()
                        && peers.goodbyes.isEmpty()
                        && !peers.notHeardFrom(calls.currentRun()).equals(peers.audience.neighbours));
    }

    /** Only a missing rank's neighbours can tell that it is, so the first word of one is passed on. */
    private void keepInTouch() {
        waits.findPeers();
        waits.peers.stream().forEach(peers::watch);
        if (waits.anyPeer) {
            peers.watchAny();
        }
        if (calls.isBusy() && runWithMissing != calls.currentRun() && waitedNanos > 2 * announceNanos()) {
            BitSet silent = peers.notHeardFrom(calls.currentRun());
            ControlMessage heard = peers.missing;
            missing = !silent.isEmpty()
                    ? Ranks.describe(silent)
                    : heard != null && heard.finishedRuns() >= calls.finishedRuns() ? heard.text() : "";
            if (!missing.isEmpty()) {
                runWithMissing = calls.currentRun();
                peers.tellAll(ControlMessage.Kind.WAITING, missing);
            }
        }
    }

    private String describe() {
        String waited = String.format(Locale.ROOT, "rank %d has waited %.1f s in ", peers.rank(), waitedNanos / 1e9)
                + waits.describe();
        if (waits.foremost instanceof Message) {
            return waited;
        }
        BitSet silent = peers.notHeardFrom(calls.currentRun());
        if (!silent.isEmpty() || runWithMissing == calls.currentRun()) {
            return waited + "; not heard from: " + (silent.isEmpty() ? missing : Ranks.describe(silent));
        }
        return waited + "; " + (peers.audience.sparse ? "" : "all ranks have entered it, but ") + "nothing comes from "
                + Ranks.describe(calls.awaitedPeers());
    }
}
