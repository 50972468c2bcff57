package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Blocks spread down a binomial tree, each subtree's in one message.
 *
 * <p>⌈log p⌉ steps; the root packs p − 1 blocks, and sends them.
 */
final class BinomialScatter implements Algorithm {
    @Override
    public String name() {
        return "binomial";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank()).startingAt(role.root());
        int width = Binomial.width(team, 0);
        int line = steps.reserve(width);
        if (team.isFirst()) {
            for (int distance = 1; distance < width; distance++) {
                steps.copy(Slice.input(team.ahead(distance)), Slice.packed(line + distance, 1));
            }
        } else {
            steps.recv(Binomial.parent(team), Slice.packed(line, width));
        }
        steps.nextRound();
        for (int distance : Binomial.childDistances(team).reversed()) {
            steps.send(team.ahead(distance), Slice.packed(line + distance, Binomial.width(team, distance)));
        }
        steps.copy(team.isFirst() ? Slice.input(role.root()) : Slice.packed(line, 1), Slice.output(0));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Binomial.blockCost(topology, bytes);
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
