package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * In round k each rank signals the rank 2<sup>k</sup> ahead (Hensgen, Finkel and Manber).
 *
 * <p>⌈log p⌉ steps.
 */
final class DisseminationBarrier implements Algorithm {
    @Override
    public String name() {
        return "dissemination";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.everyone(role.rank()));
    }

    static void among(Steps steps, Team team) {
        for (int distance = 1; distance < team.size(); distance *= 2) {
            steps.send(team.ahead(distance), Slice.NOTHING);
            steps.recv(team.behind(distance), Slice.NOTHING);
            steps.nextRound();
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.doubling(topology, topology.ranks(), distance -> 0);
    }
}
