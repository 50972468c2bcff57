package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * A reduction up a k-nomial tree: each step divides the number of partial results by k. To keep rank order the tree is
 * rooted at rank 0, which then hands the result to the root.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps; the root receives and combines (k − 1) n bytes in each.
 */
final class BinomialReduce implements TeamAlgorithm {
    private final int radix;

    BinomialReduce(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "binomial";
    }

    @Override
    public List<BinomialReduce> variants(Topology topology) {
        return Radix.variants(topology, BinomialReduce::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        int top = role.order() == Order.ANY ? role.root() : 0;
        Slice sum =
                role.rank() == role.root() && top == role.root() ? Slice.output(0) : steps.scratchLike(Slice.input(0));
        among(steps, topology.everyone(role.rank()).startingAt(top), Slice.input(0), sum);
        RingReduce.handOver(steps, role, top, sum);
    }

    /** Leaves the result in the first rank's {@code sum}, in the team's order. The others use theirs as scratch. */
    @Override
    public void among(Steps steps, Team team, Slice input, Slice sum) {
        KnomialTree tree = new KnomialTree(team, radix);
        Slice partial = input;
        for (int distance : tree.childDistances()) {
            steps.recvAppend(team.ahead(distance), partial, sum);
            partial = sum;
        }
        if (team.isFirst()) {
            steps.copy(partial, sum);
        } else {
            steps.nextRound();
            steps.send(tree.parent(), partial);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        Cost tree = KnomialTree.cost(topology, radix, bytes, false)
                .reducing((double) bytes * (radix - 1) * Radix.levels(topology.ranks(), radix));
        return order == Order.ANY ? tree : tree.plus(Cost.step(topology.hosts() == 1 ? 0 : 1, (double) bytes));
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }

    @Override
    public int footprint(Topology topology) {
        return 2 + (radix - 1) * Radix.levels(topology.ranks(), radix);
    }

    @Override
    public boolean streams(boolean skewed) {
        return true;
    }
}
