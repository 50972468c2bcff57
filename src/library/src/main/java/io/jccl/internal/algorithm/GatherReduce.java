package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Rabenseifner's reduce: all but the root reduce-scatter over a {@link Butterfly}, and the root combines their chunks with its own.
 * The others go on to the next window meanwhile, and every link carries each byte once.
 *
 * <p>⌊log<sub>k</sub> p⌋ + 1 steps; each rank sends about n bytes.
 */
final class GatherReduce implements TeamAlgorithm {
    private final int radix;

    GatherReduce(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "gather";
    }

    @Override
    public List<GatherReduce> variants(Topology topology) {
        return Radix.variants(topology, GatherReduce::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(
                steps,
                topology.everyone(role.rank()).startingAt(role.root()),
                Slice.input(0, role.chunks()),
                Slice.output(0, role.chunks()));
    }

    @Override
    public void among(Steps steps, Team team, Slice input, Slice sum) {
        if (team.size() == 1) {
            steps.copy(input, sum);
        } else if (team.isFirst()) {
            for (int chunk = 0; chunk < input.width(); chunk++) {
                int owner = team.rankAt(1 + Butterfly.ownerOf(chunk, team.size() - 1, radix));
                steps.recvAppend(owner, input.part(chunk, 1), sum.part(chunk, 1));
            }
        } else {
            Slice own = new Butterfly(team.withoutFirst(), radix).reduceScatter(steps, input, null);
            if (own != null) {
                steps.send(team.rankAt(0), own);
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return new ScatterBroadcast(radix).cost(topology, bytes, order).reducing((double) bytes);
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return new ScatterBroadcast(radix).chunks(topology, pieces);
    }

    @Override
    public int footprint(Topology topology) {
        return 3 * chunks(topology, 1);
    }
}
