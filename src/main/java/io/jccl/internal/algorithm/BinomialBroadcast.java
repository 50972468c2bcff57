package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * The ranks that have the data double at each step.
 *
 * <p>⌈log p⌉ steps; the root sends n ⌈log p⌉ bytes.
 */
final class BinomialBroadcast implements Algorithm {
    @Override
    public String name() {
        return "binomial";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.everyone(role.rank()).startingAt(role.root()), Slice.output(0));
    }

    /** From the team's first rank. */
    static void among(Steps steps, Team team, Slice data) {
        if (!team.isFirst()) {
            steps.recv(Binomial.parent(team), data);
        }
        steps.nextRound();
        for (int distance : Binomial.childDistances(team).reversed()) {
            steps.send(team.ahead(distance), data);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Binomial.cost(topology, distance -> bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return 1 + Cost.log2Ceiling(topology.ranks());
    }
}
