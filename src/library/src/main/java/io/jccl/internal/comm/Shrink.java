package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.log.Log;
import io.jccl.internal.operation.Awaited;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.watchdog.Ranks;
import io.jccl.internal.watchdog.Survivors;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a communicator of the survivors of a broken one, in two phases. Each rank tells every other which ranks it names, and then tells
 * those whether it has an objection. They go on only if none has.
 *
 * <p>A rank also waits to hear from those that it leaves out, unless they are known to be lost. So two groups that each leave the
 * other out cannot both go on.
 */
final class Shrink {
    private final CommContext parent;
    private final Survivors survivors;
    private final int[] ranks;
    private final long timeoutNanos;

    /** The other ranks that this one names, and those that it leaves out but must hear from. */
    private final BitSet members = new BitSet();

    private final BitSet outsiders = new BitSet();

    Shrink(CommContext parent, Survivors survivors, int[] ranks) {
        this.parent = parent;
        this.survivors = survivors;
        this.ranks = ranks;
        // Survivors learn of the failure at different times: one may have begun a long computation just before.
        this.timeoutNanos = 2 * Math.min(parent.shared().timeoutNanos(), Proxy.FOREVER / 2);
        IntStream.of(ranks).forEach(members::set);
        outsiders.set(0, parent.size());
        outsiders.andNot(members);
        outsiders.andNot(survivors.excused());
        members.clear(parent.rank());
    }

    CommContext make(long hash, String text) {
        Survivors.Proposal own =
                new Survivors.Proposal(hash, text, parent.shared().reserve(), true);
        long attempt = survivors.propose(own, members);
        Failure objection = awaitProposals(attempt, own);
        survivors.decide(attempt, members, objection == null ? "" : encode(objection));
        objection = objection != null ? objection : awaitDecisions(attempt);
        if (objection != null) {
            BitSet lost = new BitSet();
            IntStream.of(objection.blamedRanks()).forEach(lost::set);
            survivors.excuse(lost);
            parent.shared().release(own.address(), false);
            throw objection.toException();
        }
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

    private @Nullable Failure awaitProposals(long attempt, Survivors.Proposal own) {
        Supplier<Set<Integer>> heard = () -> survivors.proposals(attempt).keySet();
        BooleanSupplier disputed = () -> findDispute(survivors.proposals(attempt), own) != null;
        Failure missing = awaitMembers(heard, disputed);
        if (missing == null) {
            await(
                    () -> disputed.getAsBoolean()
                            || unheard(outsiders, heard, true).isEmpty(),
                    Math.min(timeoutNanos, Durations.UNNAMED_SURVIVOR_NANOS));
        }
        Failure dispute = findDispute(survivors.proposals(attempt), own);
        BitSet silent = unheard(outsiders, heard, true);
        for (long earlier = attempt - 1; dispute == null && missing == null && earlier > 0; earlier--) {
            // A rank that left this one out in an earlier attempt, and has said nothing since, may be going on without
            // it.
            Map<Integer, Survivors.Proposal> before = survivors.proposals(earlier);
            before.entrySet()
                    .removeIf(theirs ->
                            !silent.get(theirs.getKey()) || theirs.getValue().namesRecipient());
            dispute = findDispute(before, own);
        }
        if (dispute == null && missing == null && !silent.isEmpty()) {
            Log.warn("rank " + parent.rank() + " goes on in a subset without " + Ranks.describe(silent)
                    + ", which no failure has blamed, but from which nothing is heard");
        }
        return dispute != null ? dispute : missing;
    }

    private @Nullable Failure awaitDecisions(long attempt) {
        Failure missing =
                awaitMembers(() -> survivors.decisions(attempt).keySet(), () -> findObjection(attempt) != null);
        Failure objection = findObjection(attempt);
        return objection != null ? objection : missing;
    }

    /** Waits until it has heard from every member, or need not. Returns a failure that blames those that it has not heard from. */
    private @Nullable Failure awaitMembers(Supplier<Set<Integer>> heard, BooleanSupplier isSettled) {
        await(
                () -> {
                    // A rank's goodbye comes after its other messages, so it must be read first.
                    BitSet closed = survivors.closed();
                    BitSet unheard = unheard(members, heard, false);
                    return unheard.isEmpty() || unheard.intersects(closed) || isSettled.getAsBoolean();
                },
                timeoutNanos);
        BitSet gone = survivors.closed();
        BitSet unheard = unheard(members, heard, false);
        gone.and(unheard);
        if (!gone.isEmpty()) {
            return new Failure(
                            Failure.Kind.ABORTED,
                            Ranks.describe(gone)
                                    + " closed the broken communicator without joining the subset; leave out ranks that are gone",
                            null)
                    .blaming(gone);
        }
        return unheard.isEmpty()
                ? null
                : new Failure(
                                Failure.Kind.STALL,
                                "rank " + parent.rank()
                                        + " has waited for twice the timeout to make a subset of a broken communicator; not heard from: "
                                        + Ranks.describe(unheard) + ". Try again without them",
                                null)
                        .blaming(unheard);
    }

    private @Nullable Failure findDispute(Map<Integer, Survivors.Proposal> proposals, Survivors.Proposal own) {
        for (Map.Entry<Integer, Survivors.Proposal> theirs : proposals.entrySet()) {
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

    private @Nullable Failure findObjection(long attempt) {
        for (Map.Entry<Integer, String> decision : survivors.decisions(attempt).entrySet()) {
            if (members.get(decision.getKey()) && !decision.getValue().isEmpty()) {
                return decode(decision.getValue());
            }
        }
        return null;
    }

    /** A control message has room for only so many blamed ranks. Another attempt finds the rest. */
    private static String encode(Failure objection) {
        String blamed = IntStream.of(objection.blamedRanks())
                .limit(100)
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

    private BitSet unheard(BitSet among, Supplier<Set<Integer>> heard, boolean closingCounts) {
        BitSet unheard = (BitSet) among.clone();
        if (closingCounts) {
            unheard.andNot(survivors.closed());
        }
        heard.get().forEach(unheard::clear);
        return unheard;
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
