package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Blocks collect up a k-nomial tree, each subtree's in one message.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps; the root receives p − 1 blocks, and unpacks them.
 */
final class BinomialGather implements Algorithm {
    private final int radix;

    BinomialGather(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "binomial";
    }

    @Override
    public List<BinomialGather> variants(Topology topology) {
        return Radix.variants(topology, BinomialGather::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        KnomialTree tree = tree(topology.everyone(role.rank()).startingAt(role.root()));
        Line line = Line.reserve(steps, tree.width(0));
        steps.copy(Slice.input(0), line.part(0, 1));
        up(steps, tree, line);
        if (role.rank() == role.root()) {
            line.unpack(steps, tree.team()::ahead);
        }
    }

    KnomialTree tree(Team team) {
        return new KnomialTree(team, radix);
    }

    /**
     * Gathers blocks up the tree. {@code line} has room for this rank's subtree, and already holds this rank's blocks.
     */
    static void up(Steps steps, KnomialTree tree, Line line) {
        for (int distance : tree.childDistances()) {
            steps.recv(tree.team().ahead(distance), line.part(distance, tree.width(distance)));
        }
        steps.nextRound();
        if (!tree.team().isFirst()) {
            steps.send(tree.parent(), line.part(0, tree.width(0)));
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return KnomialTree.cost(topology, radix, bytes, true);
    }

    @Override
    public int footprint(Topology topology) {
        return topology.ranks();
    }

    @Override
    public boolean packs() {
        return true;
    }
}
