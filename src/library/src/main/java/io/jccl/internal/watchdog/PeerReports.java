package io.jccl.internal.watchdog;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.channel.CallLog;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.p2p.Mailbox;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Files the control messages that a communicator's peers have sent, and composes this rank's own. */
final class PeerReports {
    final Connections connections;
    private final ControlPlane controlPlane;
    private final Queue<ControlMessage> inbox;
    private final CallQueue calls;
    private final Mailbox mailbox;
    private final BitSet gone = new BitSet();
    private final BitSet watched = new BitSet();

    final Audience audience;

    /** Null in a small communicator, where every rank sends its goodbye to every other. */
    final @Nullable CloseTally tally;

    /** Each peer's latest message that lists its collectives, whatever the message's kind. */
    final SortedMap<Integer, ControlMessage> latest = new TreeMap<>();

    final SortedMap<Integer, ControlMessage> mismatches = new TreeMap<>();
    final SortedMap<Integer, ControlMessage> goodbyes = new TreeMap<>();

    /** The first failure that a peer reported. */
    @Nullable
    ControlMessage failure;

    /** The latest message that names ranks as missing from a collective. */
    @Nullable
    ControlMessage missing;

    /** Whether a rank has given the communicator up, so that no tally will end. */
    boolean discarded;

    /** Whether a goodbye has said that its sender had trouble. */
    boolean troubled;

    /**
     * How many collectives had begun when {@link #disputedSequence} was last computed; -1 if a report has come since.
     */
    private long comparedCalls = -1;

    private long disputedSequence;

    // Made on first use.
    @Nullable
    RollCall rollCall;

    private @Nullable Survivors survivors;

    PeerReports(Connections connections, ControlPlane controlPlane, CallQueue calls, Mailbox mailbox) {
        this.connections = connections;
        this.controlPlane = controlPlane;
        this.inbox =
                controlPlane.openInbox(connections.address(connections.rank()).serial());
        this.calls = calls;
        this.mailbox = mailbox;
        this.audience = new Audience(connections, controlPlane);
        this.tally = audience.sparse ? new CloseTally(audience, rank(), ranks()) : null;
    }

    int rank() {
        return connections.rank();
    }

    int ranks() {
        return connections.ranks();
    }

    RollCall rollCall() {
        rollCall = rollCall == null ? new RollCall(this) : rollCall;
        return rollCall;
    }

    Survivors survivors() {
        survivors = survivors == null ? new Survivors(this) : survivors;
        return survivors;
    }

    /**
     * Reads the control messages that have arrived, and returns whether any says that its sender has failed or closed.
     */
    boolean listen() {
        try {
            controlPlane.poll();
        } catch (OutOfMemoryError noRoom) {
            // The message stays in the control plane, and may be for another communicator. So only a communicator with
            // pending work fails; an idle one tries again later.
            if (calls.isBusy() || mailbox.isBusy()) {
                throw noRoom;
            }
        }
        boolean received = false;
        for (ControlMessage message = inbox.poll(); message != null; message = inbox.poll()) {
            switch (message.kind()) {
                case CREDIT -> mailbox.onCredit(message.from(), message.creditBytes());
                case SUBTREE_GONE ->
                    requireNonNull(tally).add(message.finishedCalls(), message.envelopeBalance(), message.isUnclean());
                case ALL_GONE -> requireNonNull(tally).conclude(message.isUnclean());
                case ROLL_CALL, PRESENT, LOST, BLAME -> rollCall().onMessage(message);
                case PROPOSAL, DECISION, COMMIT -> {
                    survivors().onMessage(message);
                    // The sender waits for this rank, so it must hear if this one closes instead.
                    audience.add(message.from());
                }
                default -> received |= store(message);
            }
        }
        return received;
    }

    /** Asks a peer, once, to say if it fails or closes. */
    void watch(int peer) {
        if (peer != rank() && !audience.neighbours.get(peer) && !watched.get(peer)) {
            watched.set(peer);
            audience.tell(peer, compose(ControlMessage.Kind.WATCHING, Long.MAX_VALUE, 0, false, ""));
        }
    }

    /**
     * Watches peers for a receive from any source. One open peer keeps that receive alive, so only a few are watched:
     * more, the more have closed.
     */
    void watchAny() {
        int wanted = audience.sparse ? goodbyes.size() : 0;
        for (int step = 1; step < ranks() && wanted > 0; step++) {
            int peer = (rank() + step) % ranks();
            if (!goodbyes.containsKey(peer)) {
                watch(peer);
                wanted = step == 1 ? 0 : wanted - 1;
            }
        }
    }

    boolean allGone() {
        return tally == null ? gone.cardinality() == ranks() - 1 : tally.isOver();
    }

    /** A control message with this rank's latest calls, or for a mismatch those up to the disputed one. */
    ControlMessage compose(ControlMessage.Kind kind, long disputed, long envelopes, boolean abandoned, String text) {
        List<CallLog.Entry> entries =
                calls.log().upTo(Math.min(disputed, calls.currentSequence()), ControlMessage.MAX_CALLS);
        return new ControlMessage(
                kind, rank(), calls.finishedCalls(), disputed, envelopes, abandoned, false, entries, text);
    }

    void tellAll(ControlMessage.Kind kind, String text) {
        ControlMessage message = compose(kind, Long.MAX_VALUE, 0, false, text);
        tellAll(kind, _ -> message);
    }

    void tellAll(ControlMessage.Kind kind, IntFunction<ControlMessage> messageFor) {
        if (kind != ControlMessage.Kind.WAITING) {
            addPartners();
        }
        audience.tellAll(kind, messageFor, gone);
    }

    /**
     * Adds the peers of unfinished operations to the audience, as they must hear directly if this rank fails or closes.
     */
    void addPartners() {
        if (audience.sparse) {
            BitSet partners = calls.peersOfCallsInFlight();
            for (int peer = 0; peer < ranks(); peer++) {
                if (partners.get(peer) || mailbox.knows(peer)) {
                    audience.add(peer);
                }
            }
        }
    }

    /**
     * The sequence number of the first collective by which a peer is known to disagree with this rank; 0 if there is
     * none.
     */
    long disputedSequence() {
        if (comparedCalls != calls.log().begunCalls()) {
            comparedCalls = calls.log().begunCalls();
            disputedSequence = findDisputedSequence();
        }
        return disputedSequence;
    }

    /** The neighbours that have not said that they have reached this collective. */
    BitSet notHeardFrom(long sequence) {
        BitSet silent = (BitSet) audience.neighbours.clone();
        for (ControlMessage message : latest.values()) {
            CallLog.Entry last = message.lastCall();
            if (last != null && last.sequence() >= sequence) {
                silent.clear(message.from());
            }
        }
        return silent;
    }

    private boolean store(ControlMessage message) {
        latest.put(message.from(), message);
        comparedCalls = -1;
        switch (message.kind()) {
            case MISMATCH -> mismatches.put(message.from(), message);
            case STALLED, FAILED -> failure = failure == null ? message : failure;
            case CLOSING, GONE, DISCARDED -> {
                goodbyes.put(message.from(), message);
                troubled |= message.troubled();
                if (survivors != null) {
                    survivors.onMessage(message);
                }
                gone.set(message.from(), message.kind() != ControlMessage.Kind.CLOSING);
                discarded |= message.kind() == ControlMessage.Kind.DISCARDED && tally != null;
            }
            case WATCHING -> audience.add(message.from());
            default -> missing = message.text().isEmpty() ? missing : message;
        }
        return message.isFinal();
    }

    private long findDisputedSequence() {
        long earliest = Long.MAX_VALUE;
        for (ControlMessage message : latest.values()) {
            for (CallLog.Entry theirs : message.calls()) {
                CallLog.Entry own = calls.log().entry(theirs.sequence());
                if (own != null && own.digest() != theirs.digest()) {
                    earliest = Math.min(earliest, own.sequence());
                }
            }
        }
        for (ControlMessage message : mismatches.values()) {
            earliest = Math.min(earliest, message.disputedSequence());
        }
        return earliest == Long.MAX_VALUE ? 0 : earliest;
    }
}
