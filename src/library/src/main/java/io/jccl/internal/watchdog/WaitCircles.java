package io.jccl.internal.watchdog;

import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;

/** Finds ranks that wait for each other, on any of their communicators, by sending a {@link WaitProbe} along their waits. */
public final class WaitCircles {
    /** The one kind of warning that a hopeless wait gets. */
    static final String WARNING = "wait";

    /** Long enough for whatever was sent before to have arrived. */
    private static final long MIN_STILL_NANOS = 100_000_000;

    private static final long MIN_STILL_FOR_WARNING_NANOS = 2_000_000_000;
    private static final long PRIORITY_NANOS = 1_000_000_000;
    private static final int MAX_DESCRIBED = 6;

    /** The communicators of this rank. */
    public interface Communicators {
        RankWaits waits();

        /** Lifts the budget of one whose sends to these ranks will never get credit. */
        void giveWay(long serial, BitSet ranks);
    }

    private final ControlPlane controlPlane;
    private final Communicators communicators;
    private final int rank;
    private final int ranks;
    private volatile boolean probeWanted;

    /** Ranks tend to probe together. Passing on only what outranks the latest leaves each with a logarithmic share. */
    private int topPriority;

    private long topPriorityNanos = System.nanoTime();

    public WaitCircles(ControlPlane controlPlane, Communicators communicators, int rank, int ranks) {
        this.controlPlane = controlPlane;
        this.communicators = communicators;
        this.rank = rank;
        this.ranks = ranks;
    }

    /** For a communicator on which this rank has waited a while. */
    void suspect() {
        probeWanted = true;
    }

    /** For one whose sends lack credit. Whatever else this rank does, its peer may be waiting for what is behind them. */
    void suspectStarved(long serial, int peer) {
        BitSet needed = new BitSet();
        needed.set(peer);
        BitSet visited = new BitSet();
        visited.set(rank);
        pass(new WaitProbe(rank, serial, 0, System.nanoTime(), Long.MAX_VALUE, visited, needed, ""));
    }

    /** Not under any communicator's lock. */
    public void tick(long nowNanos) {
        if (probeWanted) {
            probeWanted = false;
            visit(
                    new WaitProbe(
                            rank,
                            0,
                            ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE),
                            nowNanos,
                            Long.MAX_VALUE,
                            new BitSet(),
                            new BitSet(),
                            ""),
                    nowNanos);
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
                || own.stillNanos < (warns ? MIN_STILL_FOR_WARNING_NANOS : MIN_STILL_NANOS)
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
        if (probe.priority() < topPriority && nowNanos - topPriorityNanos < PRIORITY_NANOS) {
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

    // Only if each had stood still for longer than the round took were they all stuck at one time.
    private void conclude(WaitProbe probe) {
        if (probe.stillNanos() - (System.nanoTime() - probe.startNanos()) < MIN_STILL_NANOS
                || !probe.needed().get(rank)) {
            return;
        } else if (probe.serial() != 0) {
            communicators.giveWay(probe.serial(), probe.visited());
            return;
        }
        RankWaits own = communicators.waits();
        if (own.mistakes != null && own.stillNanos >= MIN_STILL_FOR_WARNING_NANOS) {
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
