package io.jccl.internal.plan.verify;

import io.jccl.internal.plan.parse.PlanOp;
import io.jccl.internal.plan.parse.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The barriers of one run. A plan gives only the number of blocks in a barrier, so which blocks meet there must not
 * depend on timing.
 */
final class Barriers {
    private static final class State {
        final List<Block> arrived = new ArrayList<>();

        @Nullable
        Moment lastMeeting;
    }

    private final Map<List<Integer>, State> states = new HashMap<>();
    private final Consumer<String> onRace;

    Barriers(Consumer<String> onRace) {
        this.onRace = onRace;
    }

    /** The last block to arrive moves them all past the barrier. */
    void arrive(PlanOp.Barrier barrier, Block block) {
        State state = states.computeIfAbsent(List.of(block.rank, barrier.id()), _ -> new State());
        if (!state.arrived.isEmpty()
                && state.arrived.getFirst().action().instruction() instanceof PlanOp.Barrier first
                && first.blocks() != barrier.blocks()) {
            throw Refusal.invalid(barrier.site() + " is a barrier of " + barrier.blocks() + " blocks, but meets "
                    + first.site() + ", one of " + first.blocks());
        }
        Moment now = block.strand.advance();
        if (barrier.blocks() > 1 && state.lastMeeting != null && !now.follows(state.lastMeeting)) {
            onRace.accept(barrier.site() + " may reach barrier " + barrier.id()
                    + " while other blocks use it, so which blocks meet there depends on timing");
        }
        block.atBarrier = true;
        state.arrived.add(block);
        if (state.arrived.size() == barrier.blocks()) {
            state.arrived.forEach(other -> block.strand.follow(other.strand.now()));
            Moment met = block.strand.advance();
            for (Block other : state.arrived) {
                other.strand.follow(met);
                other.atBarrier = false;
                other.next++;
            }
            state.lastMeeting = met;
            state.arrived.clear();
        }
    }
}
