package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * In step k each rank sends to the rank k ahead and receives from the rank k behind.
 *
 * <p>p − 1 steps; each rank sends p − 1 blocks.
 */
final class PairwiseAllToAll implements Algorithm {
    @Override
    public String name() {
        return "pairwise";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank());
        steps.copy(Slice.input(role.rank()), Slice.output(role.rank()));
        for (int distance = 1; distance < team.size(); distance++) {
            steps.send(team.ahead(distance), Slice.input(team.ahead(distance)));
            steps.recv(team.behind(distance), Slice.output(team.behind(distance)));
            steps.nextRound();
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, topology.maxPerHost(), (double) bytes).inSteps(topology.ranks() - 1);
    }

    @Override
    public int footprint(Topology topology) {
        return topology.ranks() + 2;
    }
}
