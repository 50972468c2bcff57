package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Half of the data streams down each of two binary trees.
 *
 * <p>⌈log p⌉ steps to fill the pipeline; each rank sends about n bytes.
 */
final class TreeBroadcast implements Algorithm {
    @Override
    public String name() {
        return "tree";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        for (int tree = 0; tree < DoubleTree.TREES; tree++) {
            DoubleTree node = DoubleTree.of(topology, role.rank(), role.root(), tree);
            node.broadcastDown(steps, 0, Slice.output(tree));
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return DoubleTree.cost(topology, bytes);
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return DoubleTree.TREES;
    }

    @Override
    public int footprint(Topology topology) {
        return 8;
    }

    @Override
    public boolean streams(boolean skewed) {
        return true;
    }
}
