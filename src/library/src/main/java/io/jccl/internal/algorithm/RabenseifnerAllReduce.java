package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Rabenseifner's algorithm, for any rank count and radix: a reduce-scatter and then an allgather over a
 * {@link Butterfly}. Adjacent ranks exchange first, which keeps rank order, and keeps the largest messages within a
 * host.
 *
 * <p>2 ⌊log<sub>k</sub> p⌋ steps; each rank sends about 2n bytes.
 */
final class RabenseifnerAllReduce implements TeamAlgorithm {
    private final int radix;

    RabenseifnerAllReduce(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "rabenseifner";
    }

    @Override
    public List<RabenseifnerAllReduce> variants(Topology topology) {
        return Radix.variants(topology, RabenseifnerAllReduce::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.everyone(role.rank()), Slice.input(0, role.chunks()), Slice.output(0, role.chunks()));
    }

    @Override
    public void among(Steps steps, Team team, Slice input, Slice output) {
        Butterfly butterfly = new Butterfly(team, radix);
        if (team.size() == 1) {
            steps.copy(input, output);
        }
        butterfly.reduceScatter(steps, input, output);
        butterfly.allGather(steps, output);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Butterfly.cost(topology, radix, bytes).times(2).reducing(bytes - (double) bytes / chunks(topology, 1));
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return Butterfly.chunks(topology.ranks(), radix);
    }

    @Override
    public int footprint(Topology topology) {
        return (chunks(topology, 1) == topology.ranks() ? 1 : 2) * chunks(topology, 1);
    }
}
