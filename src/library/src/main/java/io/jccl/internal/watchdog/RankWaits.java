package io.jccl.internal.watchdog;

import io.jccl.internal.log.Mistakes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one rank waits for, over all of its communicators. Ranks are those of the transport. */
public final class RankWaits {
    final BitSet peers = new BitSet();
    final List<String> descriptions = new ArrayList<>();
    long stillNanos = Long.MAX_VALUE;

    /** Whether a thread is blocked in jccl, and no other thread of the program seems likely to end its wait. */
    boolean blocked;

    /** Whether it waits for any rank, some of which have closed. That is the likely cause, so a report never leaves it out. */
    boolean missesClosedPeers;

    /** Whether any of its communicators is open. */
    boolean open;

    /** The ranks with which it shares an open communicator. */
    final BitSet openPeers = new BitSet();

    /** The envelopes that it has sent to those ranks, less those that it has got from them. */
    long envelopeBalance;

    /** The threads that wait in jccl and will not give up. */
    final Set<Thread> blockedThreads = new HashSet<>();

    /** Whether a message or a collective that every side has begun is still unfinished, as on a slow link. */
    boolean anyInTransit;

    @Nullable
    Mistakes mistakes;

    /** Records that the rank is making progress, and so is not deadlocked. */
    public void noteMoving() {
        stillNanos = 0;
    }

    /** Records a communicator that has failed or closed. A closed one may still be delivering buffered messages. */
    public void noteEnded(boolean closed, boolean delivering) {
        open |= !closed;
        anyInTransit |= delivering;
    }

    /** The text that follows "rank 3 waits in"; empty if the rank is not waiting. */
    public String describe() {
        return String.join(" and ", descriptions);
    }
}
