package io.jccl.internal.engine;

import io.jccl.internal.jit.OutOfLine;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.watchdog.Departures;
import java.util.BitSet;

/**
 * What is left of a communicator after {@code close()}, which waits for nobody. Buffered messages are still delivered,
 * and the tags and shared memory are freed once every peer has said that it is gone too.
 */
final class CloseProtocol {
    private final Mailbox mailbox;
    private final Departures departures;
    private final String reason;
    private final Failure closed;
    private final BitSet abandonedPeers;
    private boolean orderly;
    private boolean gone;
    private volatile boolean released;

    CloseProtocol(Mailbox mailbox, Departures departures, String reason, Failure closed, boolean orderly) {
        this.mailbox = mailbox;
        this.departures = departures;
        this.reason = reason;
        this.closed = closed;
        this.abandonedPeers = mailbox.stopAccepting(closed);
        this.orderly = orderly && abandonedPeers.isEmpty();
        progress();
        if (!gone) {
            departures.sayClosing(this.orderly, reason, abandonedPeers);
        }
    }

    @OutOfLine
    boolean progress() {
        boolean moved = mailbox.isBusy() && mailbox.progress();
        if (!gone && !mailbox.isBusy()) {
            gone = true;
            mailbox.close(closed);
            departures.sayGone(orderly, reason, abandonedPeers);
        }
        return moved;
    }

    boolean tick() {
        if (mailbox.isBusy()) {
            if (departures.hasPeerFailed()) {
                orderly = false;
                mailbox.close(closed);
            }
            departures.giveUpOnClosedPeers(closed);
        }
        return progress();
    }

    /** True once, when nobody can touch the communicator any more. */
    boolean takeRelease() {
        boolean due = gone && !released && (departures.arePeersGone() || departures.isDiscarded());
        if (due) {
            markReleased();
        }
        return due;
    }

    void markReleased() {
        released = true;
    }

    boolean isReleased() {
        return released;
    }

    boolean isOrderly() {
        return orderly;
    }

    boolean isClean() {
        return orderly && departures.isClean();
    }
}
