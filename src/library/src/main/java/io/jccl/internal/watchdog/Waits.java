package io.jccl.internal.watchdog;

import io.jccl.api.Communicator;
import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.CallQueue;
import io.jccl.internal.operation.Attention;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Receive;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the program waits for on one communicator, as of the last look. */
final class Waits {
    /** The operation that it depends on most, and how much. */
    @Nullable
    Operation<?> foremost;

    Attention attention = Attention.NONE;

    /** The peers that those waits depend on. Of those that a collective waits for, it has the first. */
    final BitSet peers = new BitSet();

    /** Whether a message from any peer would do. */
    boolean anyPeer;

    private final CallQueue calls;
    private final Mailbox mailbox;
    private final Consumer<Call> lookAtCall = this::lookAt;
    private final Consumer<Message> lookAtMessage = this::lookAt;
    private long nowNanos;
    private boolean needsCollective;

    /** The last probe that found nothing. A program that keeps repeating it is waiting too. */
    private @Nullable Receive lastProbe;

    /** Whether that is all that it does. */
    boolean onlyProbes;

    Waits(CallQueue calls, Mailbox mailbox) {
        this.calls = calls;
        this.mailbox = mailbox;
    }

    void noteFruitless(Receive probe) {
        lastProbe = probe;
    }

    void look(long now) {
        nowNanos = now;
        foremost = null;
        attention = Attention.NONE;
        peers.clear();
        anyPeer = false;
        needsCollective = false;
        calls.forEachPending(lookAtCall);
        if (mailbox.isBusy()) {
            mailbox.forEachAwaited(lookAtMessage);
        }
        onlyProbes = foremost == null && lastProbe != null;
        if (lastProbe != null && !lookAt(lastProbe)) {
            lastProbe = null;
        }
    }

    /** Ends a look. The operation holds the program's memory, and an idle communicator is never looked at again. */
    void forget() {
        foremost = null;
    }

    /** Completes {@link #peers}. That allocates, so it is left until a wait has lasted. */
    void findPeers() {
        int first = needsCollective ? calls.awaitedPeers().nextSetBit(0) : -1;
        if (first >= 0) {
            peers.set(first);
        }
    }

    /** Completes "waits in …". */
    String describe() {
        if (!(foremost instanceof Message message)) {
            return calls.describeCurrent();
        }
        String unmatched = describeUnmatched();
        return message
                + (unmatched.isEmpty() ? "" : " (these have come, and match no receive: " + unmatched + ")")
                + (message.peer() >= 0 && mailbox.starvingPeers().get(message.peer())
                        ? " (that rank has too many messages that it has not received)"
                        : "");
    }

    /** The messages that have come from the peer of the foremost receive; empty if there are none. */
    String describeUnmatched() {
        return foremost instanceof Message message && message.isUnmatched()
                ? mailbox.describeUnexpected(message.peer())
                : "";
    }

    // Calls finish in order, so whoever waits for one waits for the oldest.
    private void lookAt(Call call) {
        needsCollective |= counts(call);
    }

    private boolean lookAt(Message message) {
        boolean counts = counts(message);
        if (counts && message.peer() >= 0) {
            peers.set(message.peer());
        }
        anyPeer |= counts && message.peer() == Communicator.ANY_SOURCE;
        return counts;
    }

    private boolean counts(Operation<?> operation) {
        Attention given = operation.attention(nowNanos);
        if (given.compareTo(attention) > 0) {
            attention = given;
            foremost = operation;
        }
        return given != Attention.NONE;
    }
}
