package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Each host reduces each part to its leader, the leaders of a part allreduce it, and each gives the result to its host.
 * While one window is between the hosts, the next is being reduced within them.
 *
 * <p>2 steps within a host, if it has up to 8 ranks or each rank leads a part; and between the h hosts, the steps of
 * {@code doubling} or {@code rabenseifner}.
 */
final class HierarchicalAllReduce extends HierarchicalInParts {

    HierarchicalAllReduce(int parts, TeamAlgorithm between) {
        super(parts, between);
    }

    @Override
    public List<HierarchicalAllReduce> variants(Topology topology) {
        return Hierarchy.variants(
                topology, List.of(new DoublingAllReduce(2), new RabenseifnerAllReduce(2)), HierarchicalAllReduce::new);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        Slice result = Slice.output(0, role.chunks());
        Slice[] ofHost = levels.reduceToLeaders(steps, Slice.input(0, role.chunks()), parts);
        steps.sideBySide(parts, part -> {
            if (levels.leads(part)) {
                between.among(steps, levels.leadersOf(part), ofHost[part], result.share(part, parts));
            }
        });
        levels.broadcastFromLeaders(steps, result, parts);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Hierarchy.reducingWithinHost(topology, parts, (double) bytes)
                .plus(Hierarchy.betweenHosts(topology, parts, between, bytes))
                .plus(Hierarchy.withinHost(topology, parts, (double) bytes));
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }
}
