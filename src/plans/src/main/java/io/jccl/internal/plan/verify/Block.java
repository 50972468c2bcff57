package io.jccl.internal.plan.verify;

import java.util.List;

/** A thread block in a {@link Simulation}: its actions, and how far it has come. */
final class Block {
    final int rank;
    final List<Action> actions;
    final Strand strand;
    int next;

    /** Whether it has reached the barrier that is its next action, and waits for the others. */
    boolean atBarrier;

    Block(int rank, List<Action> actions, Strand strand) {
        this.rank = rank;
        this.actions = actions;
        this.strand = strand;
    }

    boolean isFinished() {
        return next == actions.size();
    }

    Action action() {
        return actions.get(next);
    }
}
