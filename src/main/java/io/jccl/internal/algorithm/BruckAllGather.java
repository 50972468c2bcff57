package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Bruck's algorithm: each rank lines the blocks up from its own, and at each step doubles the line from the rank at
 * which it ends.
 *
 * <p>⌈log p⌉ steps; each rank sends p − 1 blocks, and unpacks p.
 */
final class BruckAllGather implements Algorithm {
    @Override
    public String name() {
        return "bruck";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank());
        int line = steps.reserve(team.size());
        steps.copy(Slice.input(0), Slice.packed(line, 1));
        for (int held = 1; held < team.size(); held *= 2) {
            int wanted = Math.min(held, team.size() - held);
            steps.nextRound();
            steps.send(team.behind(held), Slice.packed(line, wanted));
            steps.recv(team.ahead(held), Slice.packed(line + held, wanted));
        }
        steps.copy(Slice.input(0), Slice.output(role.rank()));
        // In the last receive's round, each of these would be looked at whenever that is polled.
        steps.nextRound();
        for (int distance = 1; distance < team.size(); distance++) {
            steps.copy(Slice.packed(line + distance, 1), Slice.output(team.ahead(distance)));
        }
    }

    static Cost packedCost(Topology topology, long blockBytes) {
        int ranks = topology.ranks();
        return Cost.doubling(topology, ranks, distance -> blockBytes * Math.min(distance, ranks - distance))
                .packing((double) ranks * blockBytes);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return packedCost(topology, bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * topology.ranks();
    }

    @Override
    public boolean packs() {
        return true;
    }
}
