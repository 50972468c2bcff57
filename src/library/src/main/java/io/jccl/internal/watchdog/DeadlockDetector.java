package io.jccl.internal.watchdog;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.ProgramThreads;
import io.jccl.internal.operation.Failure;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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

        /** Fails the communicators on which the program waits. */
        void failWaits(Failure deadlock);
    }

    private final ControlPlane controlPlane;
    private final Communicators communicators;
    private final int rank;
    private final int ranks;
    private volatile boolean probeWanted;
    private volatile @Nullable Predicate<Thread> ofOtherRanks;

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

    /** For ranks that share a JVM: names the threads that will not send for this rank. */
    public void ignoreThreads(Predicate<Thread> notOfThisRank) {
        ofOtherRanks = notOfThisRank;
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
        WaitProbe probe = WaitProbe.start(rank, serial, 0, System.nanoTime());
        probe.needed().set(peer);
        probe.visited().set(rank);
        pass(probe);
    }

    /**
     * Starts, forwards and concludes probes. It tries every communicator's lock, so the caller must hold none of them.
     */
    public void tick(long nowNanos) {
        if (probeWanted) {
            probeWanted = false;
            int priority = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
            visit(WaitProbe.start(rank, WaitProbe.WARNING, priority, nowNanos), nowNanos);
            visit(WaitProbe.start(rank, WaitProbe.PROOF, priority, nowNanos), nowNanos);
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
        RankWaits own = communicators.waits();
        // Among many ranks few hear a goodbye, so a probe also comes to ranks that have closed.
        boolean hasClosed = probe.serial() <= WaitProbe.WARNING && !own.open && !own.anyInTransit && own.stillNanos > 0;
        if (!hasClosed && !isStuck(own, probe, nowNanos)) {
            return;
        }
        probe.visited().set(rank);
        probe.needed().or(probe.serial() == WaitProbe.PROOF ? own.openPeers : own.peers);
        pass(new WaitProbe(
                probe.origin(),
                probe.serial(),
                probe.priority(),
                probe.startNanos(),
                Math.min(probe.stillNanos(), own.stillNanos),
                probe.envelopeBalance() + own.envelopeBalance,
                probe.visited(),
                probe.needed(),
                describeWith(own, probe)));
    }

    private boolean isStuck(RankWaits own, WaitProbe probe, long nowNanos) {
        if (own.descriptions.isEmpty() || own.stillNanos < probe.minStillNanos()) {
            return false;
        } else if (probe.serial() == WaitProbe.PROOF) {
            return !own.anyInTransit
                    && outranks(probe, nowNanos)
                    && ProgramThreads.areAll(thread -> own.blockedThreads.contains(thread) || isOfOtherRank(thread));
        }
        return probe.serial() != WaitProbe.WARNING || (own.blocked && outranks(probe, nowNanos));
    }

    private boolean isOfOtherRank(Thread thread) {
        Predicate<Thread> test = ofOtherRanks;
        return test != null && test.test(thread);
    }

    private String describeWith(RankWaits own, WaitProbe probe) {
        String text = "; rank " + rank + (own.open ? " waits in " + own.describe() : " has closed or exited");
        int place = probe.visited().cardinality();
        if (place <= MAX_DESCRIBED) {
            return probe.text() + text;
        }
        return (own.missesClosedPeers ? text : "") + probe.text() + (place == MAX_DESCRIBED + 1 ? "; and so on" : "");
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
        RankWaits own = communicators.waits();
        if (probe.stillNanos() - (System.nanoTime() - probe.startNanos()) < Durations.DEADLOCK_STILL_NANOS) {
            return;
        } else if (probe.serial() == WaitProbe.PROOF) {
            if (probe.envelopeBalance() == 0 && own.stillNanos >= probe.minStillNanos()) {
                communicators.failWaits(new Failure(
                        Failure.Kind.STALL,
                        "deadlock: " + describe(probe)
                                + ". No thread is left that could end one of these waits; have one rank send first, or use sendRecv or async()",
                        null));
            }
        } else if (!probe.needed().get(rank)) {
            return;
        } else if (probe.serial() != WaitProbe.WARNING) {
            communicators.raiseBudget(probe.serial(), probe.visited());
        } else if (own.mistakes != null && own.stillNanos >= probe.minStillNanos()) {
            own.mistakes.warnOnce(
                    WARNING,
                    describe(probe)
                            + ". Unless another thread ends one of these waits the job hangs; the timeout setting would make this an error");
        }
    }

    private static String describe(WaitProbe probe) {
        return Ranks.describe(probe.visited())
                + (probe.visited().cardinality() == 1 ? " waits for itself" : " wait for each other in a circle")
                + probe.text();
    }
}
