package io.jccl.internal.watchdog;

import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.log.Mistakes;
import io.jccl.internal.operation.Attention;
import io.jccl.internal.p2p.Mailbox;
import java.util.BitSet;

/** What a communicator does while nothing moves on it: it looks for circles of waits, and lets its budgets give way. */
public final class Standstill {
    private static final long FIRST_CIRCLE_NANOS = 3_000_000_000L;
    private static final long FIRST_STARVED_NANOS = 250_000_000;
    private static final long MAX_STARVED_INTERVAL_NANOS = 2_000_000_000;

    /** A peer may be waiting for this rank where jccl cannot see it, such as in MPI's own calls. */
    private static final long GIVE_WAY_UNPROVED_NANOS = 10_000_000_000L;

    private final Connections connections;
    private final WaitCircles circles;
    private final PeerReports peers;
    private final Mailbox mailbox;
    private final Waits waits;
    private final Mistakes mistakes;
    private final Thread creator = Thread.currentThread();
    private long nextCircleNanos = FIRST_CIRCLE_NANOS;
    private long starvedSinceNanos;
    private long nextStarvedNanos = FIRST_STARVED_NANOS;
    private long starvedMark = -1;

    Standstill(
            Connections connections,
            WaitCircles circles,
            PeerReports peers,
            Mailbox mailbox,
            Waits waits,
            Mistakes mistakes) {
        this.connections = connections;
        this.circles = circles;
        this.peers = peers;
        this.mailbox = mailbox;
        this.waits = waits;
        this.mistakes = mistakes;
    }

    void checkWaits(long waitedNanos) {
        if (waitedNanos < FIRST_CIRCLE_NANOS) {
            nextCircleNanos = FIRST_CIRCLE_NANOS;
        } else if (waitedNanos >= nextCircleNanos) {
            nextCircleNanos += nextCircleNanos / 2;
            circles.suspect();
        }
    }

    /** Also once the communicator has closed, since buffered messages need credit too. */
    public void checkCredit(long nowNanos) {
        long mark = mailbox.isStarved() ? mailbox.creditOfStarved() : -1;
        if (mark != starvedMark) {
            starvedMark = mark;
            starvedSinceNanos = nowNanos;
            nextStarvedNanos = FIRST_STARVED_NANOS;
        } else if (mark >= 0 && nowNanos - starvedSinceNanos > nextStarvedNanos) {
            boolean overdue = nextStarvedNanos > GIVE_WAY_UNPROVED_NANOS;
            nextStarvedNanos += Math.min(nextStarvedNanos, MAX_STARVED_INTERVAL_NANOS);
            mailbox.starvingPeers().stream().forEach(peer -> {
                circles.suspectStarved(
                        connections.address(connections.rank()).serial(),
                        connections.address(peer).rank());
                if (overdue) {
                    mailbox.giveWay(peer, false);
                }
            });
        }
    }

    /** For the peers among these ranks of the transport. */
    public void giveWay(BitSet stuck) {
        mailbox.starvingPeers().stream()
                .filter(peer -> stuck.get(connections.address(peer).rank()))
                .forEach(peer -> mailbox.giveWay(peer, true));
    }

    void addWaits(RankWaits rank, long stillNanos) {
        rank.stillNanos = Math.min(rank.stillNanos, stillNanos);
        waits.look(System.nanoTime());
        if (waits.foremost == null) {
            return;
        }
        waits.findPeers();
        for (int peer = 0; peer < connections.ranks(); peer++) {
            if (waits.peers.get(peer)
                    || (waits.anyPeer && peer != connections.rank() && !peers.goodbyes.containsKey(peer))) {
                rank.peers.set(connections.address(peer).rank());
            }
        }
        rank.descriptions.add(waits.describe());
        rank.mistakes = mistakes;
        // A thread that only listens is no sign of trouble while the program's own works or sleeps.
        rank.blocked |= waits.attention == Attention.WAITING
                && (waits.foremost.completion().isAwaitedBy(creator)
                        || !creator.isAlive()
                        || creator.getState() == Thread.State.WAITING);
    }
}
