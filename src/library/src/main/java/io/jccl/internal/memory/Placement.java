package io.jccl.internal.memory;

/**
 * Where a tree of runs lies in memory.
 *
 * @param hull the contiguous region from the tree's lowest byte to its highest
 * @param swaps a mask of the byte swaps that are applied in copying; 0 for none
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
