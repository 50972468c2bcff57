package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Half of the data goes up and back down each of two binary trees. Each chunk starts one round behind the one before,
 * so all levels work at once in both directions.
 *
 * <p>2 ⌈log p⌉ steps to fill the pipeline; each rank sends about 2n bytes.
 */
final class TreeAllReduce implements Algorithm {
    private static final int STAGE_BYTES = 256 << 10;

    @Override
    public String name() {
        return "tree";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        int height = DoubleTree.height(topology);
        int stages = role.chunks() / DoubleTree.TREES;
        for (int tree = 0; tree < DoubleTree.TREES; tree++) {
            DoubleTree node = DoubleTree.of(topology, role.rank(), role.root(), tree);
            for (int stage = 0; stage < stages; stage++) {
                int chunk = stage * DoubleTree.TREES + tree;
                node.reduceUp(steps, stage, height, Slice.input(chunk), Slice.output(chunk));
                node.broadcastDown(steps, stage + height, Slice.output(chunk));
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        if (topology.hosts() == 1) {
            return DoubleTree.cost(topology, bytes).times(2).reducing((double) bytes);
        }
        // A window's chunks are pipelined through the trees, so only the first pays for every hop.
        long firstBytes = Math.min(bytes, (long) DoubleTree.TREES * STAGE_BYTES);
        return DoubleTree.cost(topology, firstBytes)
                .plus(new Cost(0, 0, 0, 0, 0, (double) (bytes - firstBytes)))
                .times(2)
                .reducing((double) bytes);
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return DoubleTree.chunks(topology, pieces);
    }

    @Override
    public int footprint(Topology topology) {
        return 16;
    }
}
