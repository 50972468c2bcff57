package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Hillis and Steele's scan: at each step a rank's result covers twice as many ranks. An exclusive scan first shifts
 * the inputs up by one rank.
 *
 * <p>⌈log p⌉ steps; each rank sends n ⌈log p⌉ bytes.
 */
final class DoublingScan implements Algorithm {
    @Override
    public String name() {
        return "doubling";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        int rank = role.rank();
        int first = role.collective() == Collective.SCAN ? 0 : 1;
        Slice input = Slice.input(0);
        // Partial results alternate between two places, so that a round need not wait for its send to end.
        List<Slice> spare = List.of(steps.scratchLike(input), steps.scratchLike(input));
        Slice partial = input;
        if (first == 1 && rank + 1 < role.ranks()) {
            steps.send(rank + 1, input);
        }
        if (rank < first) {
            return;
        }
        if (first == 1) {
            partial = spare.get(1);
            steps.recv(rank - 1, partial);
        }
        for (int round = 0; 1 << round < role.ranks() - first; round++) {
            int distance = 1 << round;
            steps.nextRound();
            if (rank + distance < role.ranks()) {
                steps.send(rank + distance, partial);
            }
            if (rank - distance >= first) {
                steps.recvPrepend(rank - distance, partial, spare.get(round % 2));
                partial = spare.get(round % 2);
            }
        }
        steps.copy(partial, Slice.output(0));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.doubling(topology, topology.ranks(), distance -> bytes)
                .reducing((double) bytes * (1 + Cost.log2Ceiling(topology.ranks())));
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }
}
