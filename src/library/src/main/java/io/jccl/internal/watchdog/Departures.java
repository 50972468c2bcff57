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

/**
 * Sends and interprets goodbyes, the control messages of ranks that close, and finds the work that can never finish
 * because a peer has closed.
 */
public final class Departures {
    private final PeerReports peers;
    private final CallQueue calls;
    private final Mailbox mailbox;

    Departures(PeerReports peers, CallQueue calls, Mailbox mailbox) {
        this.peers = peers;
        this.calls = calls;
        this.mailbox = mailbox;
    }

    /** Tells the peers that this rank has closed. {@code reason} continues a sentence that begins "rank 3". */
    public void sayClosing(boolean orderly, String reason, BitSet abandonedPeers) {
        tell(ControlMessage.Kind.CLOSING, orderly, reason, abandonedPeers);
    }

    /**
     * Tells the peers that this rank is finished with the communicator. Call it once no buffered message is left to
     * deliver.
     */
    public void sayGone(boolean orderly, String reason, BitSet abandonedPeers) {
        tell(ControlMessage.Kind.GONE, orderly, reason, abandonedPeers);
        if (peers.tally != null) {
            long balance = 0;
            for (int peer = 0; peer < peers.ranks(); peer++) {
                balance += mailbox.envelopesQueuedFor(peer) - mailbox.envelopesReceivedFrom(peer);
            }
            peers.tally.add(
                    calls.finishedCalls(), balance, !orderly || hasPeerFailed() || peers.disputedSequence() != 0);
        }
    }

    /**
     * Tells every rank directly that this one gave up, since its neighbours may not have a communicator to forward that
     * on.
     */
    public void sayDiscarded(String reason) {
        if (peers.tally != null) {
            for (int peer = 0; peer < peers.ranks(); peer++) {
                peers.audience.add(peer);
            }
            tell(ControlMessage.Kind.DISCARDED, false, reason, new BitSet());
        }
    }

    /** Whether a peer gave the communicator up, in which case the {@link CloseTally} will never end. */
    public boolean isDiscarded() {
        return peers.discarded;
    }

    /** Whether peers rely on this rank to answer, and to pass news on, even after it has failed or closed. */
    public boolean needsListener() {
        return peers.audience.sparse;
    }

    /**
     * Names the peers whose messages arrived after this rank had closed; empty if there are none. Valid once all peers
     * are gone.
     */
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
     * Finds a collective on which a peer's goodbye disagrees with this rank, or that the peer never made. A rank that
     * only sent in that collective has no other way to notice. Returns null if there is none, or if a peer has reported
     * a failure, which takes precedence.
     */
    public @Nullable Failure findDisagreement() {
        if (hasPeerFailed() || peers.troubled || peers.goodbyes.isEmpty()) {
            return null;
        } else if (peers.disputedSequence() != 0) {
            return new MismatchInquiry(peers, peers.disputedSequence(), "", Map.of()).verdict();
        }
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            CallLog.Entry last = goodbye.lastCall();
            long theirSequence = last == null ? 0 : last.sequence();
            if (theirSequence < calls.finishedCalls()) {
                CallLog.Entry extra = calls.log().entry(theirSequence + 1);
                extra = extra != null ? extra : requireNonNull(calls.log().entry(calls.finishedCalls()));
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

    /**
     * Whether every rank knows that the communicator ended in trouble, so that none will reuse its tags. Valid once all
     * peers are gone.
     */
    public boolean areTagsRetired() {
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

    /**
     * Whether every message to this rank has been received, so that its tags can be reused. Valid once all peers are
     * gone.
     */
    public boolean isClean() {
        if (peers.tally != null) {
            return peers.tally.isClean();
        }
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            if (goodbye.abandoned()
                    || goodbye.finishedCalls() != calls.finishedCalls()
                    || goodbye.envelopes() != mailbox.envelopesReceivedFrom(goodbye.from())) {
                return false;
            }
        }
        return !hasPeerFailed() && !peers.troubled && peers.disputedSequence() == 0;
    }

    /**
     * Returns a failure if pending work needs a peer that has closed. {@code graceOver} says that no more data is
     * expected to arrive.
     */
    @Nullable
    Failure findAbandonedWork(boolean graceOver) {
        if (!peers.mismatches.isEmpty()) {
            return null;
        }
        for (ControlMessage goodbye : peers.goodbyes.values()) {
            if (calls.isBusy() && goodbye.finishedCalls() < calls.currentSequence()) {
                return abandoned("rank " + goodbye.from() + " " + goodbye.text() + " without finishing "
                                + calls.describeCurrent())
                        .blaming(goodbye.from());
            }
        }
        List<Failure> failures = new ArrayList<>();
        mailbox.forEachAwaited(message -> {
            if (message.isUnmatched() && (!message.completion().isWanted() || message.listensForAnyPrivate())) {
                return;
            }
            ControlMessage goodbye = peers.goodbyes.get(message.peer());
            if (message.peer() == Communicator.ANY_SOURCE && areAllPeersDrained()) {
                failures.add(abandoned("every other rank has closed or exited, and left nothing for " + message)
                        .blaming(peers.goodbyes.keySet().stream()
                                .mapToInt(Integer::intValue)
                                .toArray()));
            } else if (goodbye != null && isHopeless(message, goodbye, graceOver)) {
                failures.add(abandoned("rank " + goodbye.from() + " " + goodbye.text()
                                + " without finishing its side of " + message)
                        .blaming(goodbye.from()));
            }
        });
        return failures.isEmpty() ? null : failures.getFirst();
    }

    private boolean isHopeless(Message message, ControlMessage goodbye, boolean graceOver) {
        if (message.isUnmatched()) {
            return isDrained(goodbye);
        }
        // A matched message normally still completes, as a closed peer delivers what it has begun. It fails only after
        // the grace period, and only if the peer has dropped its side.
        return graceOver && (message instanceof Send ? isDrained(goodbye) : goodbye.abandoned());
    }

    private boolean areAllPeersDrained() {
        return peers.goodbyes.size() == peers.ranks() - 1
                && peers.goodbyes.values().stream().allMatch(this::isDrained);
    }

    /** Whether every envelope that the closed peer sent to this rank has arrived. */
    private boolean isDrained(ControlMessage goodbye) {
        return mailbox.envelopesReceivedFrom(goodbye.from()) >= goodbye.envelopes();
    }

    private static Failure abandoned(String message) {
        return new Failure(Failure.Kind.ABORTED, message, null);
    }
}
