package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Rabenseifner's algorithm: a reduce-scatter by recursive halving, then an allgather by recursive doubling. The
 * nearest partners swap the most, which keeps rank order and the largest messages within a host.
 *
 * <p>2 log p steps, and two more unless p is a power of two; each rank sends about 2n bytes.
 */
final class RabenseifnerAllReduce implements Algorithm {
    @Override
    public String name() {
        return "rabenseifner";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Fold.around(
                steps,
                topology.everyone(role.rank()),
                Slice.input(0, role.chunks()),
                Slice.output(0, role.chunks()),
                (core, own) -> halve(steps, core, 1, own, 0));
    }

    /** Leaves the full reduction of {@code partial}, which starts at chunk {@code first}, in the output. */
    private static void halve(Steps steps, Team core, int distance, Slice partial, int first) {
        if (distance == core.size()) {
            steps.copy(partial, Slice.output(first));
            return;
        }
        int partner = core.rankAt(core.position() ^ distance);
        int half = partial.width() / 2;
        int kept = (core.position() & distance) == 0 ? 0 : half;
        int given = half - kept;
        Slice sum = Slice.output(first + kept, half);
        steps.send(partner, partial.part(given, half));
        steps.recvReduce(partner, partial.part(kept, half), sum);
        steps.nextRound();
        halve(steps, core, 2 * distance, sum, first + kept);
        steps.send(partner, sum);
        steps.recv(partner, Slice.output(first + given, half));
        steps.nextRound();
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int core = Integer.highestOneBit(topology.ranks());
        return Cost.swapping(topology, core, distance -> bytes / (2L * distance))
                .times(2)
                .reducing(bytes - (double) bytes / core)
                .plus(Fold.cost(topology, bytes));
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return Integer.highestOneBit(topology.ranks());
    }

    @Override
    public int footprint(Topology topology) {
        return (Integer.bitCount(topology.ranks()) == 1 ? 1 : 3) * Integer.highestOneBit(topology.ranks());
    }
}
