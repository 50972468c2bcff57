package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * A broadcast down a k-nomial tree: after each step, k times as many ranks have the data.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps; the root sends (k − 1) n bytes in each.
 */
final class BinomialBroadcast implements TeamAlgorithm {
    private final int radix;

    BinomialBroadcast(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "binomial";
    }

    @Override
    public List<BinomialBroadcast> variants(Topology topology) {
        return Radix.variants(topology, BinomialBroadcast::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.everyone(role.rank()).startingAt(role.root()), Slice.NOTHING, Slice.output(0));
    }

    @Override
    public void among(Steps steps, Team team, Slice unused, Slice data) {
        KnomialTree tree = new KnomialTree(team, radix);
        if (!team.isFirst()) {
            steps.recv(tree.parent(), data);
        }
        steps.nextRound();
        for (int distance : tree.childDistances().reversed()) {
            steps.send(team.ahead(distance), data);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return KnomialTree.cost(topology, radix, bytes, false);
    }

    @Override
    public int footprint(Topology topology) {
        return 1 + (radix - 1) * Radix.levels(topology.ranks(), radix);
    }

    @Override
    public boolean streams(boolean skewed) {
        return true;
    }
}
