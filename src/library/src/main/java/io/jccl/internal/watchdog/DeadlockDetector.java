package io.jccl.internal.watchdog;

import io.jccl.internal.concurrent.Durations;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;

/** Finds ranks that wait for each other, on any of their communicators, by sending a {@link WaitProbe} along their waits. */
public final class DeadlockDetector {
    /** The key that all warnings of hopeless waits share, so that a rank prints only one of them. */
    static final String WARNING = "wait";

    private static final int MAX_DESCRIBED = 6;

    /** The communicators of this rank. */
    public interface Communicators {
        RankWaits waits();

        /** Raises the send budget of the communicator with this serial, since these ranks will never give it credit. */
        void raiseBudget(long serial, BitSet ranks);
    }

    private final ControlPlane controlPlane;
    private final Communicators communicators;
    private final int rank;
    private final int ranks;
    private volatile boolean probeWanted;

    /**
     * The highest priority among recent probes. Deadlocked ranks all probe at about the same time, so each drops the
     * probes below this, and forwards only O(log ranks) of them.
     */
    private int topPriority;

    private long topPriorityNanos = System.nanoTime();

    public DeadlockDetector(ControlPlane controlPlane, Communicators communicators, int rank, int ranks) {
        this.controlPlane = controlPlane;
        this.communicators = communicators;
        this.rank = rank;
        this.ranks = ranks;
    }

    /** Asks for a probe at the next tick, because a communicator has waited for long. */
    void suspect() {
        probeWanted = true;
    }

    /**
     * Probes from a peer that gives a communicator no credit. This rank need not be waiting itself: the peer may need a
     * message that is queued behind the stalled sends.
     */
    void suspectStarved(long serial, int peer) {
        BitSet needed = new BitSet();
        needed.set(peer);
        BitSet visited = new BitSet();
        visited.set(rank);
        pass(new WaitProbe(rank, serial, 0, System.nanoTime(), Long.MAX_VALUE, visited, needed, ""));
    }

    /**
     * Starts, forwards and concludes probes. It tries every communicator's lock, so the caller must hold none of them.
     */
    public void tick(long nowNanos) {
        if (probeWanted) {
            probeWanted = false;
            int priority = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
            visit(new WaitProbe(rank, 0, priority, nowNanos, Long.MAX_VALUE, new BitSet(), new BitSet(), ""), nowNanos);
        }
        for (WaitProbe probe = controlPlane.probes.poll(); probe != null; probe = controlPlane.probes.poll()) {
            if (probe.origin() == rank) {
                conclude(probe);
            } else {
                visit(probe, nowNanos);
            }
        }
    }

    private void visit(WaitProbe probe, long nowNanos) {
        boolean warns = probe.serial() == 0;
        RankWaits own = communicators.waits();
        if (own.descriptions.isEmpty()
                || own.stillNanos < (warns ? Durations.DEADLOCK_WARNING_STILL_NANOS : Durations.DEADLOCK_STILL_NANOS)
                || (warns && !(own.blocked && outranks(probe, nowNanos)))) {
            return;
        }
        probe.visited().set(rank);
        probe.needed().or(own.peers);
        int place = probe.visited().cardinality();
        String text = place <= MAX_DESCRIBED
                ? "; rank " + rank + " waits in " + own.describe()
                : place == MAX_DESCRIBED + 1 ? "; and so on" : "";
        pass(new WaitProbe(
                probe.origin(),
                probe.serial(),
                probe.priority(),
                probe.startNanos(),
                Math.min(probe.stillNanos(), own.stillNanos),
                probe.visited(),
                probe.needed(),
                probe.text() + text));
    }

    private synchronized boolean outranks(WaitProbe probe, long nowNanos) {
        if (probe.priority() < topPriority && nowNanos - topPriorityNanos < Durations.PROBE_PRIORITY_NANOS) {
            return false;
        }
        topPriority = probe.priority();
        topPriorityNanos = nowNanos;
        return true;
    }

    private void pass(WaitProbe probe) {
        BitSet ahead = (BitSet) probe.needed().clone();
        ahead.andNot(probe.visited());
        if (ranks <= WaitProbe.MAX_RANKS) {
            controlPlane.send(ahead.isEmpty() ? probe.origin() : ahead.nextSetBit(0), probe);
        }
    }

    // A probe that returns proves a deadlock only if every rank had been idle for longer than the probe's trip took.
    // Otherwise they may never have been stuck at the same time.
    private void conclude(WaitProbe probe) {
        if (probe.stillNanos() - (System.nanoTime() - probe.startNanos()) < Durations.DEADLOCK_STILL_NANOS
                || !probe.needed().get(rank)) {
            return;
        } else if (probe.serial() != 0) {
            communicators.raiseBudget(probe.serial(), probe.visited());
            return;
        }
        RankWaits own = communicators.waits();
        if (own.mistakes != null && own.stillNanos >= Durations.DEADLOCK_WARNING_STILL_NANOS) {
            own.mistakes.warnOnce(
                    WARNING,
                    Ranks.describe(probe.visited())
                            + (probe.visited().cardinality() == 1
                                    ? " waits for itself"
                                    : " wait for each other in a circle")
                            + probe.text()
                            + ". Unless another thread ends one of these waits the job hangs; the timeout setting would make this an error");
        }
    }
}
