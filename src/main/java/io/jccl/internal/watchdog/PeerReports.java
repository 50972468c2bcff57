package io.jccl.internal.watchdog;

import io.jccl.internal.channel.CallLog;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.jit.OutOfLine;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What one communicator's ranks have told each other by control message. */
final class PeerReports {
    private final Connections connections;
    private final ControlPlane controlPlane;
    private final Queue<ControlMessage> inbox;
    private final CallQueue calls;
    private final BitSet gone = new BitSet();

    /** Each peer's latest word on its collectives, of any kind. */
    final SortedMap<Integer, ControlMessage> latest = new TreeMap<>();

    final SortedMap<Integer, ControlMessage> mismatches = new TreeMap<>();
    final SortedMap<Integer, ControlMessage> goodbyes = new TreeMap<>();

    /** The first failure that a peer reported. */
    @Nullable
    ControlMessage failure;

    PeerReports(Connections connections, ControlPlane controlPlane, CallQueue calls) {
        this.connections = connections;
        this.controlPlane = controlPlane;
        this.inbox =
                controlPlane.openInbox(connections.address(connections.rank()).serial());
        this.calls = calls;
    }

    int rank() {
        return connections.rank();
    }

    int ranks() {
        return connections.ranks();
    }

    /** Takes in the control messages that have come, and returns whether there were any. */
    @OutOfLine
    boolean listen() {
        controlPlane.poll();
        boolean received = false;
        for (ControlMessage message = inbox.poll(); message != null; message = inbox.poll()) {
            received = true;
            latest.put(message.from(), message);
            switch (message.kind()) {
                case WAITING -> {}
                case MISMATCH -> mismatches.put(message.from(), message);
                case STALLED, FAILED -> failure = failure == null ? message : failure;
                case CLOSING, GONE -> {
                    goodbyes.put(message.from(), message);
                    gone.set(message.from(), message.kind() == ControlMessage.Kind.GONE);
                }
            }
        }
        return received;
    }

    boolean allGone() {
        return gone.cardinality() == ranks() - 1;
    }

    /** A control message with this rank's latest calls, or for a mismatch those up to the disputed one. */
    ControlMessage compose(ControlMessage.Kind kind, long disputedRun, long envelopes, boolean abandoned, String text) {
        List<CallLog.Entry> entries =
                calls.log().upTo(Math.min(disputedRun, calls.currentRun()), ControlMessage.MAX_CALLS);
        return new ControlMessage(kind, rank(), calls.finishedRuns(), disputedRun, envelopes, abandoned, entries, text);
    }

    @OutOfLine
    void tellAll(ControlMessage.Kind kind, String text) {
        ControlMessage message = compose(kind, Long.MAX_VALUE, 0, false, text);
        tellAll(peer -> message);
    }

    /** A peer that is gone needs only the goodbye, by which it frees what it holds. */
    @OutOfLine
    void tellAll(IntFunction<ControlMessage> messageFor) {
        for (int peer = 0; peer < ranks(); peer++) {
            if (peer != rank()) {
                ControlMessage message = messageFor.apply(peer);
                if (!gone.get(peer) || message.kind() == ControlMessage.Kind.GONE) {
                    controlPlane.send(connections.address(peer), message);
                }
            }
        }
    }

    /** The earliest collective in or before which a peer is known to disagree with this rank; 0 if there is none. */
    long disputedRun() {
        long earliest = Long.MAX_VALUE;
        for (ControlMessage message : latest.values()) {
            for (CallLog.Entry theirs : message.calls()) {
                CallLog.Entry own = calls.log().entry(theirs.run());
                if (own != null && own.digest() != theirs.digest()) {
                    earliest = Math.min(earliest, own.run());
                }
            }
        }
        for (ControlMessage message : mismatches.values()) {
            earliest = Math.min(earliest, message.disputedRun());
        }
        return earliest == Long.MAX_VALUE ? 0 : earliest;
    }

    /** The peers that have not said that they have reached this collective. */
    BitSet notHeardFrom(long run) {
        BitSet silent = new BitSet();
        silent.set(0, ranks());
        silent.clear(rank());
        for (ControlMessage message : latest.values()) {
            CallLog.Entry last = message.lastCall();
            silent.set(message.from(), last == null || last.run() < run);
        }
        return silent;
    }
}
