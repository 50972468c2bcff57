package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.log.Log;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.watchdog.Ranks;
import io.jccl.internal.watchdog.Survivors;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a communicator of the survivors of a broken one, by a two-phase commit with no leader. Each rank proposes the ranks that it names,
 * and then decides whether it has an objection. A rank that learns that none has one commits, and says so before it goes on. So a rank
 * that dies halfway through sending its decision cannot divide the rest.
 *
 * <p>A rank also waits to hear from those that it leaves out, unless they are known to be lost, and it tells them of its commit. So two
 * groups that can reach each other cannot both go on.
 */
final class Shrink {
    /** A control message has room for only so many blamed ranks. Another attempt finds the rest. */
    private static final int MAX_BLAMED_RANKS = 100;

    private final CommContext parent;
    private final Survivors survivors;
    private final int[] ranks;
    private final long memberLimitNanos;
    private final long outsiderLimitNanos;
    private final long decisionLimitNanos;

    /** The other ranks that this one names, and those that it leaves out but must hear from. */
    private final BitSet members = new BitSet();

    private final BitSet outsiders = new BitSet();

    Shrink(CommContext parent, Survivors survivors, int[] ranks) {
        this.parent = parent;
        this.survivors = survivors;
        this.ranks = ranks;
        long timeoutNanos = Math.min(parent.shared().timeoutNanos(), Proxy.FOREVER / 8);
        // Survivors learn of the failure at different times: one may have begun a long computation just before.
        this.memberLimitNanos = 2 * timeoutNanos;
        this.outsiderLimitNanos = Math.min(memberLimitNanos, Durations.UNNAMED_SURVIVOR_NANOS);
        // A member that is alive may use up both of those limits before it decides.
        this.decisionLimitNanos = memberLimitNanos + outsiderLimitNanos + timeoutNanos;
        IntStream.of(ranks).forEach(members::set);
        outsiders.set(0, parent.size());
        outsiders.andNot(members);
        outsiders.andNot(survivors.excused());
        members.clear(parent.rank());
    }

    CommContext make(long hash, String text) {
        Survivors.Proposal own =
                new Survivors.Proposal(hash, text, parent.shared().reserve());
        long attempt = survivors.propose(own);
        try {
            agree(attempt, own);
        } catch (RuntimeException failure) {
            parent.shared().release(own.address(), false);
            throw failure;
        }
        survivors.commit(attempt, members);
        warnOfSilent(attempt);
        survivors.excuse(outsiders);
        Map<Integer, Survivors.Proposal> proposals = survivors.proposals(attempt);
        proposals.put(parent.rank(), own);
        CommContext child = parent.shared()
                .join(IntStream.of(ranks)
                        .mapToObj(rank -> requireNonNull(proposals.get(rank)).address())
                        .toList());
        child.confirm(() -> {});
        return child;
    }

    /** Returns if no member has an objection, and throws otherwise. */
    private void agree(long attempt, Survivors.Proposal own) {
        Failure objection = awaitProposals(attempt, own);
        survivors.decide(attempt, objection == null ? "" : encode(objection));
        await(
                () -> survivors.isCommitted(attempt)
                        || survivors.leftBehindBy() >= 0
                        || haveAllClosed(undecided(attempt, objection)),
                decisionLimitNanos);
        // Decisions go on arriving, so the objections must be read after it is known whose are in.
        Failure missing = blame(undecided(attempt, objection));
        List<Failure> objections = objections(attempt, objection);
        if (survivors.isCommitted(attempt)) {
            return;
        } else if (survivors.leftBehindBy() >= 0) {
            throw new Failure(
                            Failure.Kind.MISMATCH,
                            "rank " + survivors.leftBehindBy() + " has gone on in a subset without rank "
                                    + parent.rank()
                                    + ", which must now end; raise the timeout if this rank was only slow",
                            null)
                    .toException();
        } else if (missing != null) {
            objections.add(missing);
        }
        if (!objections.isEmpty()) {
            // Survivors may name different ranks only because some know of a second loss.
            // So losses are reported first, and all of them.
            BitSet lost = blamedBy(objections);
            survivors.excuse(lost);
            throw objections.stream()
                    .filter(found -> found.blamedRanks().length > 0)
                    .findFirst()
                    .orElse(objections.getFirst())
                    .blaming(lost)
                    .toException();
        }
    }

    /** Returns this rank's objection, if it has one. */
    private @Nullable Failure awaitProposals(long attempt, Survivors.Proposal own) {
        await(() -> survivors.leftBehindBy() >= 0 || haveAllClosed(unheard(members, attempt)), memberLimitNanos);
        Failure missing = blame(unheard(members, attempt));
        if (missing != null) {
            return missing;
        }
        await(
                () -> survivors.leftBehindBy() >= 0
                        || findDispute(attempt, own) != null
                        || silent(outsiders, attempt).isEmpty(),
                outsiderLimitNanos);
        return survivors.leftBehindBy() >= 0
                ? new Failure(
                        Failure.Kind.MISMATCH,
                        "rank " + survivors.leftBehindBy() + " has gone on in another subset",
                        null)
                : findDispute(attempt, own);
    }

    /** The members whose decision is still needed. Those that an objection blames will send none. */
    private BitSet undecided(long attempt, @Nullable Failure own) {
        BitSet undecided = (BitSet) members.clone();
        survivors.decisions(attempt).keySet().forEach(undecided::clear);
        undecided.andNot(blamedBy(objections(attempt, own)));
        return undecided;
    }

    private List<Failure> objections(long attempt, @Nullable Failure own) {
        List<Failure> objections = new ArrayList<>();
        if (own != null) {
            objections.add(own);
        }
        survivors.decisions(attempt).forEach((rank, decision) -> {
            if (members.get(rank) && !decision.isEmpty()) {
                objections.add(decode(decision));
            }
        });
        return objections;
    }

    private static BitSet blamedBy(List<Failure> objections) {
        BitSet blamed = new BitSet();
        objections.forEach(objection -> IntStream.of(objection.blamedRanks()).forEach(blamed::set));
        return blamed;
    }

    /** Whether each of these ranks has closed, so that none is worth waiting for. True if there are none. */
    private boolean haveAllClosed(BitSet awaited) {
        BitSet open = (BitSet) awaited.clone();
        open.andNot(survivors.closed());
        return open.isEmpty();
    }

    /** A failure that blames these members for not answering; null if there are none. */
    private @Nullable Failure blame(BitSet unheard) {
        if (unheard.isEmpty()) {
            return null;
        }
        Failure failure = haveAllClosed(unheard)
                ? new Failure(
                        Failure.Kind.ABORTED,
                        Ranks.describe(unheard)
                                + " closed the broken communicator without joining the subset; leave out ranks that are gone",
                        null)
                : new Failure(
                        Failure.Kind.STALL,
                        "rank " + parent.rank()
                                + " has waited for over twice the timeout to make a subset of a broken communicator; not heard from: "
                                + Ranks.describe(unheard) + ". Try again without them",
                        null);
        return failure.blaming(unheard);
    }

    private @Nullable Failure findDispute(long attempt, Survivors.Proposal own) {
        for (Map.Entry<Integer, Survivors.Proposal> theirs :
                survivors.proposals(attempt).entrySet()) {
            if (theirs.getValue().hash() != own.hash()) {
                return new Failure(
                        Failure.Kind.MISMATCH,
                        "ranks disagree on who goes on after a failure: rank " + parent.rank() + " gave " + own.text()
                                + ", and rank " + theirs.getKey() + " gave "
                                + theirs.getValue().text() + ". Give the same ranks in the same order",
                        null);
            }
        }
        return null;
    }

    /** Ranks behind a cut link look dead, and may be going on too. Of two such groups at least one lacks a majority, so it warns. */
    private void warnOfSilent(long attempt) {
        BitSet leftOut = new BitSet();
        leftOut.set(0, parent.size());
        IntStream.of(ranks).forEach(leftOut::clear);
        BitSet silent = silent(leftOut, attempt);
        String goesOn = "rank " + parent.rank() + " goes on in a subset without ";
        if (silent.intersects(outsiders)) {
            silent.and(outsiders);
            Log.warn(
                    goesOn + Ranks.describe(silent) + ", which no failure has blamed, but from which nothing is heard");
        } else if (silent.cardinality() >= ranks.length && parent.rank() == ranks[0]) {
            Log.warn(goesOn + Ranks.describe(silent)
                    + ", and is not in a majority. If only the network has failed, they may go on too");
        }
    }

    private static String encode(Failure objection) {
        String blamed = IntStream.of(objection.blamedRanks())
                .limit(MAX_BLAMED_RANKS)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(","));
        return objection.kind() + " " + blamed + " " + objection.message();
    }

    private static Failure decode(String objection) {
        String[] words = objection.split(" ", 3);
        int[] blamed = words[1].isEmpty()
                ? new int[0]
                : Stream.of(words[1].split(",", -1)).mapToInt(Integer::parseInt).toArray();
        return new Failure(Failure.Kind.valueOf(words[0]), words[2], null).blaming(blamed);
    }

    /** Those of these ranks that have made no proposal. */
    private BitSet unheard(BitSet among, long attempt) {
        BitSet unheard = (BitSet) among.clone();
        survivors.proposals(attempt).keySet().forEach(unheard::clear);
        return unheard;
    }

    /** Those of these ranks that have neither made a proposal nor closed. */
    private BitSet silent(BitSet among, long attempt) {
        BitSet silent = unheard(among, attempt);
        silent.andNot(survivors.closed());
        return silent;
    }

    private void await(Awaited awaited, long limitNanos) {
        parent.engine()
                .proxy()
                .await(
                        null,
                        () -> {
                            parent.engine().checkOpen();
                            return awaited.isDone();
                        },
                        limitNanos);
    }
}
