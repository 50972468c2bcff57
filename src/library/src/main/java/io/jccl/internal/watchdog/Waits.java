package io.jccl.internal.watchdog;

import io.jccl.api.Communicator;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.operation.Attention;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Receive;
import java.util.BitSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the program waits for on one communicator, as of the last {@link #scan}. */
final class Waits implements Consumer<Operation<?>> {
    /** The operation that the program most evidently waits for. {@link #attention} says how evidently. */
    @Nullable
    Operation<?> mostAwaited;

    Attention attention = Attention.NONE;

    /** The peers that the waits depend on. For a collective, only the first peer that it waits for is included. */
    final BitSet peers = new BitSet();

    /** Whether a message from any peer would do. */
    boolean anyPeer;

    /** The threads that wait here and will not give up. Only a scan for {@link RankWaits} collects them. */
    @Nullable
    Set<Thread> blockedThreads;

    /** Whether the payload of some message is on its way. */
    boolean anyInTransit;

    private final CallQueue calls;
    private final Mailbox mailbox;
    private final Set<Integer> closedPeers;

    private long nowNanos;
    private boolean needsCollective;

    /** The last probe that found nothing. A program that keeps repeating it is waiting too. */
    private @Nullable Receive lastProbe;

    /** Whether repeating that probe is the program's only wait. */
    boolean onlyProbes;

    Waits(CallQueue calls, Mailbox mailbox, Set<Integer> closedPeers) {
        this.closedPeers = closedPeers;
        this.calls = calls;
        this.mailbox = mailbox;
    }

    void noteEmptyProbe(Receive probe) {
        lastProbe = probe;
    }

    void scan(long now) {
        nowNanos = now;
        mostAwaited = null;
        attention = Attention.NONE;
        peers.clear();
        anyPeer = false;
        anyInTransit = false;
        needsCollective = false;
        calls.forEachPending(this);
        if (mailbox.isBusy()) {
            mailbox.forEachAwaited(this);
        }
        onlyProbes = mostAwaited == null && lastProbe != null;
        if (lastProbe != null && !visit(lastProbe)) {
            lastProbe = null;
        }
    }

    /**
     * Drops the scan's operation, which holds the program's memory. An idle communicator is not scanned again, and
     * would leak it.
     */
    void forget() {
        mostAwaited = null;
    }

    /**
     * Adds a collective's peer to {@link #peers}. Finding it allocates, so {@link #scan} leaves that until a wait has
     * lasted.
     */
    void findPeers() {
        int first = needsCollective ? calls.awaitedPeers().nextSetBit(0) : -1;
        if (first >= 0) {
            peers.set(first);
        }
    }

    /** The text that follows "waits in". */
    String describe() {
        if (!(mostAwaited instanceof Message message)) {
            return calls.describeCurrent();
        }
        String unmatched = describeUnmatched();
        return message
                + (missesClosedPeers() ? " (" + describeClosedPeers() + ")" : "")
                + (unmatched.isEmpty() ? "" : " (these have come, and match no receive: " + unmatched + ")")
                + (message.peer() >= 0 && mailbox.starvingPeers().get(message.peer())
                        ? " (that rank has too many messages that it has not received)"
                        : "");
    }

    /** Whether the {@link #mostAwaited} receive is from any rank, and some that the program may count on have closed. */
    boolean missesClosedPeers() {
        return mostAwaited instanceof Message message
                && message.peer() == Communicator.ANY_SOURCE
                && !closedPeers.isEmpty();
    }

    private String describeClosedPeers() {
        BitSet closed = new BitSet();
        closedPeers.forEach(closed::set);
        return Ranks.describe(closed) + (closedPeers.size() == 1 ? " has" : " have") + " closed or exited";
    }

    /** Describes the unmatched messages from the peer of the {@link #mostAwaited} receive; empty if there are none. */
    String describeUnmatched() {
        return mostAwaited instanceof Message message && message.isUnmatched()
                ? mailbox.describeUnexpected(message.peer())
                : "";
    }

    /** Visits a pending operation. Collectives finish in order, so a wait for any of them is a wait for the oldest. */
    @Override
    public void accept(Operation<?> operation) {
        if (operation instanceof Message message) {
            visit(message);
        } else {
            needsCollective |= isAwaited(operation);
        }
    }

    private boolean visit(Message message) {
        boolean awaited = isAwaited(message);
        anyInTransit |= message.isInTransit();
        if (awaited && message.peer() >= 0) {
            peers.set(message.peer());
        }
        anyPeer |= awaited && message.peer() == Communicator.ANY_SOURCE;
        return awaited;
    }

    private boolean isAwaited(Operation<?> operation) {
        Attention given = operation.attention(nowNanos);
        Thread blocked = operation.completion().blockedThread();
        if (blocked != null && blockedThreads != null) {
            blockedThreads.add(blocked);
        }
        if (given.compareTo(attention) > 0) {
            attention = given;
            mostAwaited = operation;
        }
        return given != Attention.NONE;
    }
}
