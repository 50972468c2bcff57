package io.jccl.internal.watchdog;

import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.log.Log;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Message;
import java.util.BitSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Keeps the clocks on what a rank waits for. Slow is not broken: only a timeout turns waiting into failure. */
final class StallDetector {
    private static final long ANNOUNCE_NANOS = 1_000_000_000;
    private static final long WARN_NANOS = 60_000_000_000L;

    private final PeerReports peers;
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final long timeoutNanos;
    private long announcedRun;
    private boolean warned;

    private @Nullable Operation<?> oldest;
    private long oldestNanos;

    StallDetector(PeerReports peers, CallQueue calls, Mailbox mailbox, long timeoutNanos) {
        this.peers = peers;
        this.calls = calls;
        this.mailbox = mailbox;
        this.timeoutNanos = timeoutNanos;
    }

    /** Announces a slow collective, warns once of a very slow operation, and returns the failure of an overdue one. */
    @Nullable
    Failure check(long nowNanos) {
        Call running = calls.current();
        oldest = running;
        oldestNanos = running == null ? 0 : running.waitedNanos(nowNanos);
        if (mailbox.isBusy()) {
            findOlderMessage(nowNanos);
        }
        // A slow message announces the last collective too: a mismatch in one that only sent may be why it is slow.
        if (oldest != null && announcedRun != calls.currentRun() && shouldAnnounce()) {
            announcedRun = calls.currentRun();
            peers.tellAll(ControlMessage.Kind.WAITING, "");
        }
        Operation<?> slowest = oldest;
        oldest = null;
        if (slowest != null && oldestNanos > timeoutNanos) {
            return new Failure(
                    Failure.Kind.STALL,
                    describe(slowest) + ". That is over the timeout; raise it if they are only slow",
                    null);
        }
        if (slowest != null && oldestNanos > WARN_NANOS && !warned) {
            Log.warn(describe(slowest) + ". It goes on waiting; the timeout setting would make this an error");
        }
        warned = oldestNanos > WARN_NANOS;
        return null;
    }

    /** Whether this rank's own timeout is near, as of the last check. */
    boolean isNearlyOverdue() {
        return oldestNanos > timeoutNanos / 2;
    }

    // A peer that has announced this call has a shorter timeout, or came sooner. Either way it needs to know who is
    // here.
    private boolean shouldAnnounce() {
        return oldestNanos > Math.min(ANNOUNCE_NANOS, timeoutNanos / 3)
                || (!peers.latest.isEmpty()
                        && peers.goodbyes.isEmpty()
                        && peers.notHeardFrom(calls.currentRun()).cardinality() < peers.ranks() - 1);
    }

    private void findOlderMessage(long nowNanos) {
        mailbox.forEachAwaited(message -> {
            if (message.waitedNanos(nowNanos) > oldestNanos) {
                oldest = message;
                oldestNanos = message.waitedNanos(nowNanos);
            }
        });
    }

    private String describe(Operation<?> slow) {
        String waited = String.format(Locale.ROOT, "rank %d has waited %.1f s in ", peers.rank(), oldestNanos / 1e9);
        if (slow instanceof Message) {
            return waited + slow;
        }
        BitSet silent = peers.notHeardFrom(calls.currentRun());
        return waited + calls.describeCurrent() + "; "
                + (silent.isEmpty()
                        ? "all ranks have entered it, but nothing comes from " + Ranks.describe(calls.awaitedPeers())
                        : "not heard from: " + Ranks.describe(silent));
    }
}
