package io.jccl.internal.watch;

import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.channel.Disagreement;
import io.jccl.internal.channel.Form;
import io.jccl.internal.channel.History;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.link.Links;
import io.jccl.internal.message.Mailbox;
import io.jccl.internal.message.Message;
import io.jccl.internal.message.Send;
import io.jccl.internal.proxy.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a communicator has failed, from its peers' notices and its own clocks. Trouble is pushed: nothing here
 * runs while calls go well.
 */
public final class Watch {
    /** How long data that a peer sent before its last notice is given to arrive. */
    private static final long GRACE_NANOS = 500_000_000;

    private static final int MOST_COUNTS_SHOWN = 32;

    private final Peers peers;
    private final Stalls stalls;
    private final CallQueue calls;
    private final Mailbox mailbox;
    private @Nullable Inquiry inquiry;
    private long quietSinceNanos;
    private boolean stirred = true;

    /** Whether the peers have no need to hear of the failure from this rank. */
    private boolean peersKnow;

    public Watch(Links links, NoticeBoard board, CallQueue calls, Mailbox mailbox, long timeoutNanos) {
        this.peers = new Peers(links, board, calls);
        this.stalls = new Stalls(peers, calls, mailbox, timeoutNanos);
        this.calls = calls;
        this.mailbox = mailbox;
    }

    /** Takes in the notices that have come. */
    public void listen() {
        stirred |= peers.listen();
    }

    /** Says that work has moved or begun. */
    public void stir() {
        stirred = true;
    }

    /** Whether ranks are known to disagree, so that no more data may move. */
    public boolean isInquiring() {
        return inquiry != null;
    }

    /** Returns the communicator's failure, if it now has one. Call it after listening and then making progress. */
    public @Nullable Failure check(long nowNanos) {
        quietSinceNanos = stirred ? nowNanos : quietSinceNanos;
        stirred = false;
        boolean graceOver = nowNanos - quietSinceNanos > GRACE_NANOS;
        if (inquiry == null && !peers.latest.isEmpty()) {
            inquireIfDisputed(graceOver);
        }
        if (inquiry != null) {
            return inquiry.isOver(nowNanos) ? verdict(inquiry) : null;
        }
        Failure overdue = stalls.check(nowNanos);
        Notice failed = peers.failure;
        if (overdue != null || (failed == null && peers.goodbyes.isEmpty())) {
            return overdue;
        } else if (failed == null) {
            return desertion(graceOver);
        }
        // A rank stalled by the same cause should say so itself. One that only lags should finish what the other did.
        boolean stalledToo = failed.kind() == Notice.Kind.STALLED && stalls.isNearlyOverdue();
        boolean catchingUp =
                calls.isBusy() && failed.finishedRuns() >= calls.history().runs() && !graceOver;
        return stalledToo || catchingUp ? null : failureOf(failed);
    }

    /** Whether a peer has walked out of the running call, after which what was read from its memory is suspect. */
    public boolean isRunningCallAbandoned() {
        listen();
        if (peers.latest.isEmpty()) {
            return false;
        }
        for (Notice notice : peers.latest.values()) {
            if (notice.kind() != Notice.Kind.WAITING
                    && notice.finishedRuns() < calls.history().runs()) {
                return true;
            }
        }
        return false;
    }

    public void disagree(Disagreement found) {
        History history = calls.history();
        long theirRun = history.runOf(found.theirs.stamp());
        String note = ownNote();
        Map<Integer, History.Entry> readInHeaders = new HashMap<>();
        if (found.onlyCountDiffers && Signature.isPaired(found.theirs.what())) {
            note = "rank " + found.peer + " sends " + found.theirs.count() + " elements to rank " + peers.rank()
                    + ", which expects " + found.expectedCount;
        } else {
            long count = Signature.isPaired(found.theirs.what()) ? 0 : found.theirs.count();
            readInHeaders.put(
                    found.peer, new History.Entry(theirRun, 0, found.theirs.what(), count, found.theirs.detail(), 0));
        }
        inquiry = new Inquiry(peers, Math.min(theirRun, history.runs()), note, readInHeaders);
    }

    /** A failure that peers have reported and that no call of this rank has met, for {@code close} to throw. */
    public @Nullable Failure unseenFailure() {
        listen();
        long disputed = peers.disputedRun();
        if (inquiry == null && disputed != 0) {
            inquiry = new Inquiry(peers, disputed, "", Map.of());
        }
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
            peers.tellAll(failure.kind() == Failure.Kind.STALL ? Notice.Kind.STALLED : Notice.Kind.FAILED, text);
        }
    }

    /** The running collective, such as {@code collective 3, barrier()}. */
    public String describeRunning() {
        return stalls.describeRunning();
    }

    /** {@code reason} completes "rank 3 …". */
    public void sayGoodbye(boolean gone, String reason, BitSet abandonedPeers) {
        Notice.Kind kind = gone ? Notice.Kind.GONE : Notice.Kind.CLOSING;
        peers.tellAll(peer -> peers.compose(
                kind, Long.MAX_VALUE, mailbox.envelopesQueuedFor(peer), abandonedPeers.get(peer), reason));
    }

    /** Drops buffered messages to peers that have closed without them. */
    public void giveUpOnClosedPeers(Failure failure) {
        for (Notice goodbye : peers.goodbyes.values()) {
            mailbox.giveUpOn(goodbye.from(), failure);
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
        return !hasPeerFailed()
                && peers.disputedRun() == 0
                && peers.goodbyes.values().stream()
                        .allMatch(goodbye -> !goodbye.abandoned()
                                && goodbye.finishedRuns() == calls.finishedRuns()
                                && goodbye.envelopes() == mailbox.envelopesReceivedFrom(goodbye.from()));
    }

    // A rank that has not yet reached the disputed call goes on towards it, and so can say what it calls there.
    private void inquireIfDisputed(boolean graceOver) {
        long disputed = peers.disputedRun();
        boolean stuck = graceOver && (calls.isBusy() || mailbox.isBusy());
        if (disputed != 0 && (calls.history().runs() >= disputed || stuck)) {
            inquiry = new Inquiry(peers, disputed, calls.history().runs() == disputed ? ownNote() : "", Map.of());
        }
    }

    private Failure verdict(Inquiry finished) {
        peersKnow = true;
        return finished.verdict();
    }

    private Failure failureOf(Notice failed) {
        peersKnow = true;
        return new Failure(Failure.Kind.ABORTED, failed.text(), null);
    }

    private @Nullable Failure desertion(boolean graceOver) {
        if (!peers.mismatches.isEmpty()) {
            return null;
        }
        for (Notice goodbye : peers.goodbyes.values()) {
            if (calls.isBusy() && goodbye.finishedRuns() < calls.history().runs()) {
                return deserted(
                        "rank " + goodbye.from() + " " + goodbye.text() + " without finishing " + describeRunning());
            }
        }
        List<Failure> failures = new ArrayList<>();
        mailbox.forEachAwaited(message -> {
            if (Mailbox.isUnmatched(message) && !message.isWanted()) {
                return;
            }
            Notice goodbye = peers.goodbyes.get(message.peer());
            if (message.peer() == Communicator.ANY_SOURCE && isEveryoneSpent()) {
                failures.add(deserted("every other rank has closed or exited, and left nothing for " + message));
            } else if (goodbye != null && isHopeless(message, goodbye, graceOver)) {
                failures.add(deserted(
                        "rank " + goodbye.from() + " " + goodbye.text() + " without finishing its side of " + message));
            }
        });
        return failures.isEmpty() ? null : failures.getFirst();
    }

    private boolean isHopeless(Message message, Notice goodbye, boolean graceOver) {
        if (Mailbox.isUnmatched(message)) {
            return isSpent(goodbye);
        }
        // A matched receive's payload is still to come from a peer that is delivering, or is already on its way.
        return graceOver && (message instanceof Send ? isSpent(goodbye) : goodbye.abandoned());
    }

    private boolean isEveryoneSpent() {
        return peers.goodbyes.size() == peers.ranks() - 1
                && peers.goodbyes.values().stream().allMatch(this::isSpent);
    }

    /** Whether every envelope from a peer that has closed has come. */
    private boolean isSpent(Notice goodbye) {
        return mailbox.envelopesReceivedFrom(goodbye.from()) >= goodbye.envelopes();
    }

    private static Failure deserted(String message) {
        return new Failure(Failure.Kind.ABORTED, message, null);
    }

    private String ownNote() {
        Call running = calls.running();
        if (running != null && Signature.form(running.launch().signature()) == Form.EXECUTE) {
            return "rank " + peers.rank() + " runs the " + running.launch().algorithm() + " with digest "
                    + Long.toHexString(running.launch().detail());
        }
        Blocks blocks = running == null ? null : running.sharedBlocks();
        return blocks == null
                ? ""
                : IntStream.range(0, Math.min(blocks.ranks(), MOST_COUNTS_SHOWN))
                        .mapToObj(rank -> Long.toString(blocks.count(rank)))
                        .collect(Collectors.joining(
                                ", ",
                                "rank " + peers.rank() + " has the counts ",
                                blocks.ranks() > MOST_COUNTS_SHOWN ? ", …" : ""));
    }
}
