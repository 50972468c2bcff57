package io.jccl.internal.watchdog;

import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.concurrent.Durations;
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
 * Times a communicator's waits. The clock runs only while the program waits and nothing moves. A long wait is announced
 * to peers, probed for deadlock and warned of. It fails only if the deadlock is certain, or the user has set a timeout.
 */
final class StallDetector {

    final Waits waits;

    private final PeerReports peers;
    private final DeadlockDetector deadlocks;
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final long timeoutNanos;
    private final Mistakes mistakes;
    private long lastCheckNanos;
    private long waitedNanos;
    private long nextProbeNanos = Durations.FIRST_DEADLOCK_PROBE_NANOS;
    private boolean waiting;
    private long announcedSequence;
    private long sequenceWithMissing;
    private String missing = "";
    private boolean warned;

    StallDetector(
            PeerReports peers,
            DeadlockDetector deadlocks,
            CallQueue calls,
            Mailbox mailbox,
            long timeoutNanos,
            Mistakes mistakes) {
        this.peers = peers;
        this.deadlocks = deadlocks;
        this.calls = calls;
        this.mailbox = mailbox;
        this.timeoutNanos = timeoutNanos;
        this.mistakes = mistakes;
        this.waits = new Waits(calls, mailbox, peers.goodbyes.keySet());
    }

    /**
     * Announces a slow collective, warns once of a very slow operation, and returns the failure of an overdue one.
     *
     * @param stillNanos how long nothing has moved
     */
    @Nullable
    Failure check(long nowNanos, long stillNanos) {
        waits.scan(nowNanos);
        boolean waitsNow = waits.attention != Attention.NONE && !waits.onlyProbes;
        waitedNanos = waiting && waitsNow
                ? Math.min(stillNanos, waitedNanos + Math.min(nowNanos - lastCheckNanos, Durations.MAX_CHECK_GAP_NANOS))
                : 0;
        waiting = waitsNow;
        lastCheckNanos = nowNanos;
        // A slow point-to-point message also announces the last collective. If this rank only sent in that collective,
        // an unnoticed mismatch there may be the cause.
        if ((calls.isBusy() || mailbox.isBusy())
                && announcedSequence != calls.currentSequence()
                && shouldAnnounce(stillNanos)) {
            announcedSequence = calls.currentSequence();
            peers.tellAll(ControlMessage.Kind.WAITING, "");
        }
        if (peers.audience.sparse && stillNanos > Durations.WATCH_PEER_NANOS) {
            watchDistantPeers();
        }
        if (waitedNanos < Durations.FIRST_DEADLOCK_PROBE_NANOS) {
            nextProbeNanos = Durations.FIRST_DEADLOCK_PROBE_NANOS;
        } else if (waitedNanos >= nextProbeNanos) {
            nextProbeNanos += Math.min(nextProbeNanos / 2, Durations.MAX_DEADLOCK_PROBE_GAP_NANOS);
            deadlocks.suspect();
        }
        if (waitedNanos > timeoutNanos) {
            return timedOut();
        } else if (peers.rollCall != null || waitedNanos > timeoutNanos / 2) {
            peers.rollCall().update((double) waitedNanos / timeoutNanos);
        }
        warn();
        return null;
    }

    /** How long the program had waited at the last check. */
    long waitedNanos() {
        return waitedNanos;
    }

    /** Adds this communicator's waits to those of its rank. {@code creator} is the thread that made the communicator. */
    void addWaits(RankWaits rank, Thread creator) {
        waits.blockedThreads = rank.blockedThreads;
        waits.scan(System.nanoTime());
        waits.blockedThreads = null;
        addOpenPeers(rank);
        rank.anyInTransit |= waits.anyInTransit || (calls.isBusy() && haveAllEntered());
        if (waits.mostAwaited == null) {
            return;
        }
        waits.findPeers();
        for (int peer = 0; peer < peers.ranks(); peer++) {
            if (waits.peers.get(peer) || (waits.anyPeer && peer != peers.rank() && !peers.goodbyes.containsKey(peer))) {
                rank.peers.set(peers.connections.address(peer).rank());
            }
        }
        rank.descriptions.add(waits.describe());
        rank.mistakes = mistakes;
        // A helper thread that waits for messages is no sign of deadlock while the creator computes or sleeps.
        rank.blocked |= waits.mostAwaited.completion().isAwaitedBy(creator)
                || !creator.isAlive()
                || creator.getState() == Thread.State.WAITING;
        rank.missesClosedPeers |= waits.missesClosedPeers();
    }

    private void addOpenPeers(RankWaits rank) {
        rank.open = true;
        for (int peer = 0; peer < peers.ranks(); peer++) {
            if (peer != peers.rank() && !peers.goodbyes.containsKey(peer)) {
                rank.openPeers.set(peers.connections.address(peer).rank());
                rank.envelopeBalance += mailbox.envelopesQueuedFor(peer) - mailbox.envelopesReceivedFrom(peer);
            }
        }
        // What a closed peer sent before its goodbye may still end a wait.
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            rank.anyInTransit |= mailbox.envelopesReceivedFrom(goodbye.from()) < goodbye.envelopes();
        }
    }

    /** Whether no rank is known to be missing from the current collective. */
    private boolean haveAllEntered() {
        return peers.notHeardFrom(calls.currentSequence()).isEmpty() && sequenceWithMissing != calls.currentSequence();
    }

    private Failure timedOut() {
        BitSet awaited = peers.notHeardFrom(calls.currentSequence());
        if (waits.mostAwaited instanceof Message || awaited.isEmpty()) {
            waits.findPeers();
            awaited = (BitSet) waits.peers.clone();
            awaited.clear(peers.rank());
        }
        BitSet silent = peers.rollCall().silent();
        String dead = silent.isEmpty() ? "" : "; no sign of life from " + Ranks.describe(silent);
        // Survivors must all leave out the same ranks, so the first to time out decides for the rest.
        ControlMessage first = peers.failure;
        BitSet blamed = first == null ? new BitSet() : peers.rollCall().blamedBy(first.from());
        return new Failure(
                        Failure.Kind.STALL,
                        describe() + dead + ". That is over the timeout; raise it if they are only slow",
                        null)
                .blaming(blamed.isEmpty() ? peers.rollCall().blame(awaited) : blamed);
    }

    private void warn() {
        if (waitedNanos > Durations.WARN_OF_STALL_NANOS && !warned) {
            Log.warn(describe() + ". It goes on waiting; the timeout setting would make this an error");
        } else if (waitedNanos > Durations.WARN_OF_UNMATCHED_NANOS
                && waits.attention == Attention.WAITING
                && !mistakes.hasWarned(DeadlockDetector.WARNING)
                && !waits.describeUnmatched().isEmpty()) {
            mistakes.warnOnce(DeadlockDetector.WARNING, describe() + ". It goes on waiting; check the tags");
        }
        warned = waitedNanos > Durations.WARN_OF_STALL_NANOS;
    }

    private long announceNanos() {
        return Math.min(Durations.ANNOUNCE_WAIT_NANOS, timeoutNanos / 3);
    }

    // A peer that has already announced this call came sooner or has a shorter timeout. It gets a reply at once, so
    // that its error does not list this rank as missing.
    private boolean shouldAnnounce(long stillNanos) {
        return stillNanos > announceNanos()
                || (!peers.latest.isEmpty()
                        && peers.goodbyes.isEmpty()
                        && !peers.notHeardFrom(calls.currentSequence()).equals(peers.audience.neighbours));
    }

    /**
     * For large communicators: watches the awaited peers, and forwards the first report of a missing rank, since only
     * that rank's neighbours can tell that it is missing.
     */
    private void watchDistantPeers() {
        waits.findPeers();
        for (int peer = waits.peers.nextSetBit(0); peer >= 0; peer = waits.peers.nextSetBit(peer + 1)) {
            peers.watch(peer);
        }
        if (waits.anyPeer) {
            peers.watchAny();
        }
        if (calls.isBusy() && sequenceWithMissing != calls.currentSequence() && waitedNanos > 2 * announceNanos()) {
            BitSet silent = peers.notHeardFrom(calls.currentSequence());
            ControlMessage heard = peers.missing;
            missing = !silent.isEmpty()
                    ? Ranks.describe(silent)
                    : heard != null && heard.finishedCalls() >= calls.finishedCalls() ? heard.text() : "";
            if (!missing.isEmpty()) {
                sequenceWithMissing = calls.currentSequence();
                peers.tellAll(ControlMessage.Kind.WAITING, missing);
            }
        }
    }

    private String describe() {
        String waited = String.format(Locale.ROOT, "rank %d has waited %.1f s in ", peers.rank(), waitedNanos / 1e9)
                + waits.describe();
        if (waits.mostAwaited instanceof Message) {
            return waited;
        }
        BitSet silent = peers.notHeardFrom(calls.currentSequence());
        if (!haveAllEntered()) {
            return waited + "; not heard from: " + (silent.isEmpty() ? missing : Ranks.describe(silent));
        }
        return waited + "; " + (peers.audience.sparse ? "" : "all ranks have entered it, but ") + "nothing comes from "
                + Ranks.describe(calls.awaitedPeers());
    }
}
