package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Blocks spread down a k-nomial tree, each subtree's in one message.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps; the root packs p − 1 blocks, and sends them.
 */
final class BinomialScatter implements Algorithm {
    private final int radix;

    BinomialScatter(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "binomial";
    }

    @Override
    public List<BinomialScatter> variants(Topology topology) {
        return Radix.variants(topology, BinomialScatter::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        KnomialTree tree = tree(topology.everyone(role.rank()).startingAt(role.root()));
        Line line = Line.reserve(steps, tree.width(0));
        if (role.rank() == role.root()) {
            line.pack(steps, tree.team()::ahead);
        }
        down(steps, tree, line);
        steps.copy(line.part(0, 1), Slice.output(0));
    }

    KnomialTree tree(Team team) {
        return new KnomialTree(team, radix);
    }

    /**
     * Scatters blocks down the tree. {@code line} has room for this rank's subtree, and on the root already holds every
     * block.
     */
    static void down(Steps steps, KnomialTree tree, Line line) {
        if (!tree.team().isFirst()) {
            steps.recv(tree.parent(), line.part(0, tree.width(0)));
        }
        steps.nextRound();
        for (int distance : tree.childDistances().reversed()) {
            steps.send(tree.team().ahead(distance), line.part(distance, tree.width(distance)));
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
