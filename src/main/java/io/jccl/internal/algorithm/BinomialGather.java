package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Blocks collect up a binomial tree, each subtree's in one message.
 *
 * <p>⌈log p⌉ steps; the root receives p − 1 blocks, and unpacks them.
 */
final class BinomialGather implements Algorithm {
    @Override
    public String name() {
        return "binomial";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank()).startingAt(role.root());
        int width = Binomial.width(team, 0);
        int line = steps.reserve(width);
        steps.copy(Slice.input(0), team.isFirst() ? Slice.output(role.root()) : Slice.packed(line, 1));
        for (int distance : Binomial.childDistances(team)) {
            steps.recv(team.ahead(distance), Slice.packed(line + distance, Binomial.width(team, distance)));
        }
        steps.nextRound();
        if (team.isFirst()) {
            for (int distance = 1; distance < width; distance++) {
                steps.copy(Slice.packed(line + distance, 1), Slice.output(team.ahead(distance)));
            }
        } else {
            steps.send(Binomial.parent(team), Slice.packed(line, width));
        }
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
