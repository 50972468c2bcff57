package io.jccl.internal.watchdog;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.internal.channel.CallLog;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Send;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Goodbyes, sent and received, and the work that a peer's leaving makes hopeless. */
public final class Departures {
    private final PeerReports peers;
    private final CallQueue calls;
    private final Mailbox mailbox;

    Departures(PeerReports peers, CallQueue calls, Mailbox mailbox) {
        this.peers = peers;
        this.calls = calls;
        this.mailbox = mailbox;
    }

    /** {@code reason} completes "rank 3 …". */
    public void sayClosing(boolean orderly, String reason, BitSet abandonedPeers) {
        tell(ControlMessage.Kind.CLOSING, orderly, reason, abandonedPeers);
    }

    /** Once nothing is left to deliver. */
    public void sayGone(boolean orderly, String reason, BitSet abandonedPeers) {
        tell(ControlMessage.Kind.GONE, orderly, reason, abandonedPeers);
        if (peers.tally != null) {
            long balance = 0;
            for (int peer = 0; peer < peers.ranks(); peer++) {
                balance += mailbox.envelopesQueuedFor(peer) - mailbox.envelopesReceivedFrom(peer);
            }
            peers.tally.add(calls.finishedRuns(), balance, !orderly || hasPeerFailed() || peers.disputedRun() != 0);
        }
    }

    /** Tells every rank, as nobody can be counted on to pass it along. */
    public void sayDiscarded(String reason) {
        if (peers.tally != null) {
            for (int peer = 0; peer < peers.ranks(); peer++) {
                peers.audience.add(peer);
            }
            tell(ControlMessage.Kind.DISCARDED, false, reason, new BitSet());
        }
    }

    /** Whether it will never be known when all peers are gone. */
    public boolean isDiscarded() {
        return peers.discarded;
    }

    /** Whether peers rely on this rank to answer, and to pass news on, even after it has failed or closed. */
    public boolean needsListener() {
        return peers.audience.sparse;
    }

    /** Names the peers whose messages came too late to be taken; empty if there are none. Once all are gone. */
    public String describeLatecomers() {
        BitSet late = new BitSet();
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            late.set(
                    goodbye.from(),
                    !goodbye.abandoned() && (!isDrained(goodbye) || mailbox.hasDroppedFrom(goodbye.from())));
        }
        return late.isEmpty() || hasPeerFailed() || peers.troubled ? "" : Ranks.describe(late);
    }

    /**
     * A collective on which the goodbyes that have come disagree with this rank, or that a peer never made. A rank that only
     * sent in it has had no other way to tell. Null also if a peer has reported a failure, which then comes first.
     */
    public @Nullable Failure findDisagreement() {
        if (hasPeerFailed() || peers.troubled || peers.goodbyes.isEmpty()) {
            return null;
        } else if (peers.disputedRun() != 0) {
            return new MismatchInquiry(peers, peers.disputedRun(), "", Map.of()).verdict();
        }
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            CallLog.Entry last = goodbye.lastCall();
            long theirRuns = last == null ? 0 : last.run();
            if (theirRuns < calls.finishedRuns()) {
                CallLog.Entry extra = calls.log().entry(theirRuns + 1);
                extra = extra != null ? extra : requireNonNull(calls.log().entry(calls.finishedRuns()));
                return new Failure(
                        Failure.Kind.MISMATCH,
                        "rank " + goodbye.from() + " " + goodbye.text() + " without making collective "
                                + extra.number() + ", " + extra.describe(peers.ranks()) + ", in which rank "
                                + peers.rank()
                                + " has sent. Every rank must make the same collective calls",
                        null);
            }
        }
        return null;
    }

    private void tell(ControlMessage.Kind kind, boolean orderly, String reason, BitSet abandonedPeers) {
        peers.troubled |= !orderly;
        peers.tellAll(kind, peer -> {
            ControlMessage goodbye = peers.compose(
                    kind, Long.MAX_VALUE, mailbox.envelopesQueuedFor(peer), abandonedPeers.get(peer), reason);
            return orderly ? goodbye : goodbye.asTroubled();
        });
    }

    /** Whether no rank will use the communicator's tags again, as all know that it ended in trouble. Once all are gone. */
    public boolean isSpoiltForAll() {
        return peers.tally == null ? peers.troubled : peers.tally.isOver() && !peers.tally.isClean();
    }

    /** Drops buffered messages to peers that have closed without them. */
    public void giveUpOnClosedPeers(Failure failure) {
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            mailbox.giveUpOn(goodbye.from(), failure);
        }
        for (int peer = 0; peers.audience.sparse && peer < peers.ranks(); peer++) {
            if (mailbox.knows(peer)) {
                peers.watch(peer);
            }
        }
    }

    public boolean hasPeerFailed() {
        return peers.failure != null || !peers.mismatches.isEmpty();
    }

    public boolean arePeersGone() {
        return peers.allGone();
    }

    /** Whether every message to this rank has been taken, so that its tags can serve again. Once all are gone. */
    public boolean isClean() {
        if (peers.tally != null) {
            return peers.tally.isClean();
        }
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            if (goodbye.abandoned()
                    || goodbye.finishedRuns() != calls.finishedRuns()
                    || goodbye.envelopes() != mailbox.envelopesReceivedFrom(goodbye.from())) {
                return false;
            }
        }
        return !hasPeerFailed() && !peers.troubled && peers.disputedRun() == 0;
    }

    /** The failure of pending work that needs a peer that has left, if there is any. */
    @Nullable
    Failure findAbandonedWork(boolean graceOver) {
        if (!peers.mismatches.isEmpty()) {
            return null;
        }
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            if (calls.isBusy() && goodbye.finishedRuns() < calls.currentRun()) {
                return abandoned("rank " + goodbye.from() + " " + goodbye.text() + " without finishing "
                        + calls.describeCurrent());
            }
        }
        List<Failure> failures = new ArrayList<>();
        mailbox.forEachAwaited(message -> {
            if (message.isUnmatched() && (!message.completion().isWanted() || message.listensForAnyPrivate())) {
                return;
            }
            ControlMessage goodbye = peers.goodbyes.get(message.peer());
            if (message.peer() == Communicator.ANY_SOURCE && areAllPeersDrained()) {
                failures.add(abandoned("every other rank has closed or exited, and left nothing for " + message));
            } else if (goodbye != null && isHopeless(message, goodbye, graceOver)) {
                failures.add(abandoned(
                        "rank " + goodbye.from() + " " + goodbye.text() + " without finishing its side of " + message));
            }
        });
        return failures.isEmpty() ? null : failures.getFirst();
    }

    private boolean isHopeless(Message message, ControlMessage goodbye, boolean graceOver) {
        if (message.isUnmatched()) {
            return isDrained(goodbye);
        }
        // A matched receive's payload is still to come from a peer that is delivering, or is already on its way.
        return graceOver && (message instanceof Send ? isDrained(goodbye) : goodbye.abandoned());
    }

    private boolean areAllPeersDrained() {
        return peers.goodbyes.size() == peers.ranks() - 1
                && peers.goodbyes.values().stream().allMatch(this::isDrained);
    }

    /** Whether every envelope from a peer that has closed has come. */
    private boolean isDrained(ControlMessage goodbye) {
        return mailbox.envelopesReceivedFrom(goodbye.from()) >= goodbye.envelopes();
    }

    private static Failure abandoned(String message) {
        return new Failure(Failure.Kind.ABORTED, message, null);
    }
}
