package io.jccl.internal.schedule;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What one rank does to one window of a call.
 *
 * <p>Rounds run one after another. Within a round all sends start at once, and read what was there when it began. The
 * other steps take effect as if in the order listed. A step that overwrites a send's data waits until the send has
 * ended. To avoid deadlock, such a send must be able to end as soon as its receiver has reached the matching receive,
 * even if that receive is itself waiting.
 */
public record Schedule(Role role, List<List<Step>> rounds, int scratchChunks) {
    /**
     * Between hosts, a rank may start this many steps beyond its current round, once their {@link #dependencies} are
     * done.
     */
    public static final int STEPS_IN_FLIGHT = 256;

    /**
     * For each step of a round, whether it sends data that the round overwrites, or overwrites data that the round
     * sends.
     */
    public boolean[] overwrites(List<Step> round) {
        BitSet sent = new BitSet();
        BitSet written = new BitSet();
        for (Step step : round) {
            // No ternary picks the set: JDK 25's C2 (ReduceAllocationMerges) then lost one of the two.
            if (step.sends()) {
                mark(step.left(), sent);
            } else {
                mark(step.target(), written);
            }
        }
        boolean[] overwrites = new boolean[round.size()];
        for (int i = 0; i < overwrites.length; i++) {
            Step step = round.get(i);
            overwrites[i] = step.sends() ? touches(step.left(), written) : touches(step.target(), sent);
        }
        return overwrites;
    }

    /**
     * For each step of a round, whether it has a data hazard with an earlier step of the round: one writes what the
     * other reads or writes. Sends are left out.
     */
    public boolean[] conflicts(List<Step> round) {
        boolean[] conflicts = new boolean[round.size()];
        BitSet read = new BitSet();
        BitSet written = new BitSet();
        for (int i = 0; i < conflicts.length; i++) {
            Step step = round.get(i);
            if (!step.sends()) {
                conflicts[i] = touches(step.left(), written)
                        || touches(step.right(), written)
                        || touches(step.target(), written)
                        || touches(step.target(), read);
                mark(step.left(), read);
                mark(step.right(), read);
                mark(step.target(), written);
            }
        }
        return conflicts;
    }

    /**
     * For each step, in order, whether it is a final reduction: it reduces, and its value ends up in the output with no
     * further arithmetic. In an allreduce, or an algorithm that sends no partial sums, every result comes from such a
     * step on some rank.
     */
    public boolean[] makesResult() {
        List<Step> steps = new ArrayList<>();
        for (List<Step> round : rounds) {
            steps.addAll(round);
        }
        boolean[] makesResult = new boolean[steps.size()];
        BitSet kept = new BitSet();
        mark(Slice.output(0, role.outputChunks()), kept);
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step step = steps.get(i);
            makesResult[i] = step.reduces() && touches(step.target(), kept);
            for (int chunk = 0; chunk < step.target().width(); chunk++) {
                boolean wasKept = kept.get(role.location(step.target(), chunk));
                kept.clear(role.location(step.target(), chunk));
                if (wasKept && step.kind() == Step.Kind.COPY) {
                    kept.set(role.location(step.left(), chunk));
                }
            }
        }
        return makesResult;
    }

    boolean touches(Slice slice, BitSet locations) {
        for (int chunk = 0; chunk < slice.width(); chunk++) {
            if (locations.get(role.location(slice, chunk))) {
                return true;
            }
        }
        return false;
    }

    void mark(Slice slice, BitSet locations) {
        for (int chunk = 0; chunk < slice.width(); chunk++) {
            locations.set(role.location(slice, chunk));
        }
    }

    /**
     * Whether the round overwrites sent data only by swapping it: each such receive replaces exactly what an earlier
     * step sends to the same peer, and the round has no other message with that peer. A swap can go piece by piece,
     * each received as soon as the one that it replaces has left, provided that the peer receives without waiting for a
     * third rank.
     */
    public boolean onlySwaps(List<Step> round, boolean[] overwrites, boolean[] conflicts) {
        Map<Integer, Step> sendByPeer = new HashMap<>();
        Set<Integer> receivedFrom = new HashSet<>();
        BitSet sources = new BitSet();
        int unmatchedSends = 0;
        for (int i = 0; i < overwrites.length; i++) {
            Step step = round.get(i);
            if (step.sends()) {
                if (sendByPeer.put(step.peer(), step) != null || (overwrites[i] && touches(step.left(), sources))) {
                    return false;
                }
                mark(step.left(), sources);
                unmatchedSends += overwrites[i] ? 1 : 0;
            } else if (step.receives() && !receivedFrom.add(step.peer())) {
                return false;
            } else if (overwrites[i]) {
                Step send = step.receives() ? sendByPeer.get(step.peer()) : null;
                if (send == null || conflicts[i] || !isSamePlace(send.left(), step.target())) {
                    return false;
                }
                unmatchedSends--;
            }
        }
        return unmatchedSends == 0;
    }

    /** For each step of the schedule, whether it sends what no step of its own round or a later one writes. */
    public boolean[] sendsUntouched() {
        int end = 0;
        for (List<Step> round : rounds) {
            end += round.size();
        }
        boolean[] untouched = new boolean[end];
        BitSet written = new BitSet();
        for (int at = rounds.size() - 1; at >= 0; at--) {
            List<Step> round = rounds.get(at);
            for (Step step : round) {
                mark(step.target(), written);
            }
            end -= round.size();
            for (int i = 0; i < round.size(); i++) {
                untouched[end + i] =
                        round.get(i).sends() && !touches(round.get(i).left(), written);
            }
        }
        return untouched;
    }

    /**
     * For each step, in order, the earlier steps with which it has a data hazard: one writes what the other reads or
     * writes. Once those are done, running it ahead of its round gives the same result, and cannot make any rank wait
     * longer.
     */
    public List<int[]> dependencies() {
        List<int[]> dependencies = new ArrayList<>();
        Map<Integer, Integer> writerByLocation = new HashMap<>();
        Map<Integer, List<Integer>> readersByLocation = new HashMap<>();
        for (List<Step> round : rounds) {
            for (Step step : round) {
                int index = dependencies.size();
                Set<Integer> earlier = new HashSet<>();
                for (Slice operand : List.of(step.left(), step.right())) {
                    for (int chunk = 0; chunk < operand.width(); chunk++) {
                        int location = role.location(operand, chunk);
                        earlier.add(writerByLocation.getOrDefault(location, index));
                        readersByLocation
                                .computeIfAbsent(location, _ -> new ArrayList<>())
                                .add(index);
                    }
                }
                for (int chunk = 0; chunk < step.target().width(); chunk++) {
                    int location = role.location(step.target(), chunk);
                    earlier.add(Objects.requireNonNullElse(writerByLocation.put(location, index), index));
                    earlier.addAll(Objects.requireNonNullElse(readersByLocation.remove(location), List.of()));
                }
                earlier.remove(index);
                dependencies.add(earlier.stream().mapToInt(Integer::intValue).toArray());
            }
        }
        return dependencies;
    }

    private boolean isSamePlace(Slice one, Slice other) {
        boolean same = one.width() == other.width();
        for (int chunk = 0; same && chunk < one.width(); chunk++) {
            same = role.location(one, chunk) == role.location(other, chunk);
        }
        return same;
    }
}
