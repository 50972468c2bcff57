package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Recursive doubling: ranks swap whole vectors with partners 1, 2, 4… apart.
 *
 * <p>log p steps, and two more unless p is a power of two; each rank sends n log p bytes.
 */
final class DoublingAllReduce implements Algorithm {
    @Override
    public String name() {
        return "doubling";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.everyone(role.rank()), Slice.input(0), Slice.output(0));
    }

    /** {@code result} must not be {@code input}, unless that is the call's own. */
    static void among(Steps steps, Team team, Slice input, Slice result) {
        Fold.around(steps, team, input, result, (core, own) -> {
            // Partial results alternate between two places, so that a round need not wait for its send to end.
            int spare = core.size() > 2 ? steps.reserve(2 * input.width()) : 0;
            Slice partial = own;
            for (int round = 0; 1 << round < core.size(); round++) {
                int partner = core.rankAt(core.position() ^ (1 << round));
                Slice sum =
                        2 << round == core.size() ? result : Slice.scratch(spare + round % 2 * input.width(), input);
                steps.send(partner, partial);
                steps.recvReduce(partner, partial, sum);
                steps.nextRound();
                partial = sum;
            }
            steps.copy(partial, result);
        });
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int core = Integer.highestOneBit(topology.ranks());
        return Cost.swapping(topology, core, distance -> bytes)
                .reducing((double) bytes * Cost.log2Ceiling(core))
                .plus(Fold.cost(topology, bytes));
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }
}
