package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * The ranks that hold partial results halve at each step. To keep rank order the tree is rooted at rank 0, which
 * then hands the result to the root.
 *
 * <p>⌈log p⌉ steps; the root receives and combines n ⌈log p⌉ bytes.
 */
final class BinomialReduce implements Algorithm {
    @Override
    public String name() {
        return "binomial";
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
    static void among(Steps steps, Team team, Slice input, Slice sum) {
        Slice partial = input;
        for (int distance : Binomial.childDistances(team)) {
            steps.recvAppend(team.ahead(distance), partial, sum);
            partial = sum;
        }
        if (team.isFirst()) {
            steps.copy(partial, sum);
        } else {
            steps.nextRound();
            steps.send(Binomial.parent(team), partial);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        Cost tree = Binomial.cost(topology, distance -> bytes)
                .reducing((double) bytes * Cost.log2Ceiling(topology.ranks()));
        return order == Order.ANY ? tree : tree.plus(Cost.step(topology.hosts() == 1 ? 0 : 1, (double) bytes));
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }

    @Override
    public int footprint(Topology topology) {
        return 2 + Cost.log2Ceiling(topology.ranks());
    }
}
