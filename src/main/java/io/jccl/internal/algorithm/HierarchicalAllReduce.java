package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntFunction;

/**
 * Each host reduces to its leader, the leaders allreduce, and each broadcasts to its host. The leaders use recursive
 * doubling for a short vector, and a ring for a long one.
 *
 * <p>2 ⌈log m⌉ steps within a host; between hosts log h steps of n bytes, or 2 (h − 1) of n / h.
 */
final class HierarchicalAllReduce implements Algorithm {
    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        Slice result = Slice.output(0, role.chunks());
        Slice ofHost = levels.reduceToLeader(steps, Slice.input(0, role.chunks()));
        if (levels.isLeader() && role.chunks() == 1) {
            DoublingAllReduce.among(steps, levels.leaders(), ofHost, result);
        } else if (levels.isLeader()) {
            IntFunction<Slice> resultOf = leader -> Slice.output(topology.hostOf(leader));
            Slice own = resultOf.apply(role.rank());
            RingReduceScatter.around(steps, levels.leaders(), leader -> ofHost.part(topology.hostOf(leader), 1), own);
            steps.nextRound();
            RingAllGather.around(steps, levels.leaders(), own, resultOf);
        }
        BinomialBroadcast.among(steps, levels.host(), result);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int hosts = topology.hosts();
        Cost leaders = chunks(topology, Math.ceilDiv(bytes, 256 << 10)) == 1
                ? Hierarchy.betweenHosts(topology, (double) bytes)
                        .plus(Cost.step(1, (double) bytes).times(Integer.bitCount(hosts) == 1 ? 0 : 1))
                : Cost.step(1, (double) bytes / hosts).times(2.0 * (hosts - 1));
        return Hierarchy.withinHost(topology, (double) bytes)
                .times(2)
                .plus(leaders)
                .reducing((double) bytes * Cost.log2Ceiling(topology.ranks()));
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return pieces > 1 && topology.hosts() > 2 ? topology.hosts() : 1;
    }

    @Override
    public int footprint(Topology topology) {
        return (topology.hosts() > 2 ? topology.hosts() : 2) * (2 + Cost.log2Ceiling(topology.maxPerHost()));
    }
}
