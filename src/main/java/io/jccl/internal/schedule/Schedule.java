package io.jccl.internal.schedule;

import java.util.BitSet;
import java.util.List;

/**
 * What one rank does to one window of a call.
 *
 * <p>Rounds run one after another. Within a round all sends start at once, and the other steps take effect as if in
 * the order listed. No step writes what a send of its round reads, so a send may be read at any time until it ends.
 */
public record Schedule(Role role, List<List<Step>> rounds, int scratchChunks) {
    /** For each step of a round, whether it touches memory that an earlier one writes, or writes what one reads. */
    public boolean[] conflicts(List<Step> round) {
        boolean[] conflicts = new boolean[round.size()];
        BitSet read = new BitSet();
        BitSet written = new BitSet();
        for (int i = 0; i < conflicts.length; i++) {
            Step step = round.get(i);
            conflicts[i] = touches(step.left(), written)
                    || touches(step.right(), written)
                    || touches(step.target(), written)
                    || touches(step.target(), read);
            mark(step.left(), read);
            mark(step.right(), read);
            mark(step.target(), written);
        }
        return conflicts;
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
