package io.jccl.internal.watchdog;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.p2p.Mailbox;
import java.util.BitSet;

/**
 * Times how long sends have lacked credit, and probes for a deadlock. A receiver may be waiting for a message that is queued
 * behind those sends, and then only raising the sender's budget lets the job go on.
 */
final class StarvationDetector {
    private static final long NOT_STARVED = -1;

    private final Connections connections;
    private final DeadlockDetector deadlocks;
    private final Mailbox mailbox;

    /** The starved senders' credit at the last check. Any change restarts the clock. */
    private long lastCredit = NOT_STARVED;

    private long starvedSinceNanos;
    private long nextProbeNanos;

    StarvationDetector(Connections connections, DeadlockDetector deadlocks, Mailbox mailbox) {
        this.connections = connections;
        this.deadlocks = deadlocks;
        this.mailbox = mailbox;
    }

    void check(long nowNanos) {
        long credit = mailbox.isStarved() ? mailbox.creditOfStarved() : NOT_STARVED;
        if (credit != lastCredit) {
            lastCredit = credit;
            starvedSinceNanos = nowNanos;
            nextProbeNanos = Durations.FIRST_STARVATION_PROBE_NANOS;
        } else if (credit >= 0 && nowNanos - starvedSinceNanos > nextProbeNanos) {
            boolean overdue = nextProbeNanos > Durations.UNPROVED_STARVATION_NANOS;
            nextProbeNanos += Math.min(nextProbeNanos, Durations.MAX_STARVATION_PROBE_GAP_NANOS);
            long serial = connections.address(connections.rank()).serial();
            for (int peer : mailbox.starvingPeers().stream().toArray()) {
                deadlocks.suspectStarved(serial, connections.address(peer).rank());
                if (overdue) {
                    mailbox.raiseBudget(peer, false);
                }
            }
        }
    }

    void raiseBudget(BitSet deadlockedRanks) {
        for (int peer : mailbox.starvingPeers().stream().toArray()) {
            if (deadlockedRanks.get(connections.address(peer).rank())) {
                mailbox.raiseBudget(peer, true);
            }
        }
    }
}
