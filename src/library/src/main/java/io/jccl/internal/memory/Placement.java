package io.jccl.internal.memory;

/**
 * Some runs in one stretch of memory, which is their hull.
 *
 * @param swaps stands for the ways in which their bytes are swapped as they are copied; 0 for none
 */
public record Placement(Region hull, RunTree tree, int swaps) {
    Placement(Region run) {
        this(run, RunTree.run(run.bytes()), 0);
    }

    boolean overlaps(Placement other) {
        return hull.overlaps(other.hull) && Collisions.between(tree, hull.start(), other.tree, other.hull.start());
    }

    boolean isSameAs(Placement other) {
        return hull.start() == other.hull.start()
                && swaps == other.swaps
                && tree.isSameAs(other.tree)
                && hull.overlaps(other.hull);
    }
}
