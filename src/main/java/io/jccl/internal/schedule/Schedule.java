package io.jccl.internal.schedule;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What one rank does to one window of a call.
 *
 * <p>Rounds run one after another. Within a round all sends start at once, and read what was there when it began. The
 * other steps take effect as if in the order listed. One that overwrites what a send reads is held back until such
 * sends have ended, and they ask no more of their receiver than that it has reached the matching receive.
 */
public record Schedule(Role role, List<List<Step>> rounds, int scratchChunks) {
    /** For each step of a round, whether it is a send of what the round overwrites, or a step that overwrites it. */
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

    /** For each step of a round but the sends, whether it touches what an earlier one writes, or writes what one reads. */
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
     * For each step, in order, whether it makes a result: whether it reduces, and what it makes is in the output at the
     * end. In an allreduce, or where sums are made by their owners, every result is made so on some rank.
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
}
