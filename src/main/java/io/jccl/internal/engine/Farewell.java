package io.jccl.internal.engine;

import io.jccl.internal.message.Mailbox;
import io.jccl.internal.proxy.Failure;
import io.jccl.internal.watch.Watch;
import java.util.BitSet;

/**
 * What is left of a communicator after {@code close()}, which waits for nobody. Buffered messages are still delivered,
 * and the tags and shared memory are freed once every peer has said that it is gone too.
 */
final class Farewell {
    private final Mailbox mailbox;
    private final Watch watch;
    private final String reason;
    private final Failure closed;
    private final BitSet abandonedPeers;
    private boolean orderly;
    private boolean gone;
    private boolean released;

    Farewell(Mailbox mailbox, Watch watch, String reason, Failure closed, boolean orderly) {
        this.mailbox = mailbox;
        this.watch = watch;
        this.reason = reason;
        this.closed = closed;
        this.abandonedPeers = mailbox.stopAccepting(closed);
        this.orderly = orderly && abandonedPeers.isEmpty();
        progress();
        if (!gone) {
            watch.sayGoodbye(false, reason, abandonedPeers);
        }
    }

    boolean progress() {
        boolean moved = mailbox.isBusy() && mailbox.progress();
        if (!gone && !mailbox.isBusy()) {
            gone = true;
            mailbox.close(closed);
            watch.sayGoodbye(true, reason, abandonedPeers);
        }
        return moved;
    }

    boolean tick() {
        if (mailbox.isBusy()) {
            if (watch.hasPeerFailed()) {
                orderly = false;
                mailbox.close(closed);
            }
            watch.giveUpOnClosedPeers(closed);
        }
        return progress();
    }

    /** True once, when nobody can touch the communicator any more. */
    boolean takeRelease() {
        boolean due = gone && !released && watch.arePeersGone();
        released |= due;
        return due;
    }

    boolean isClean() {
        return orderly && watch.isClean();
    }
}
