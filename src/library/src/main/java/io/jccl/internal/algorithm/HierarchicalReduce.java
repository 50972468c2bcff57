package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Each host reduces each part to its leader, and the leaders of a part reduce it to the one on the root's host.
 *
 * <p>1 or 2 steps within a host; and between the h hosts, the steps of {@code binomial}, {@code ring}, or a
 * reduce-scatter and a gather. One partial result leaves each host.
 */
final class HierarchicalReduce extends HierarchicalInParts {

    HierarchicalReduce(int parts, TeamAlgorithm between) {
        super(parts, between);
    }

    @Override
    public List<HierarchicalReduce> variants(Topology topology) {
        return Hierarchy.variants(
                topology,
                List.of(new BinomialReduce(2), new GatherReduce(2), new RingReduce()),
                HierarchicalReduce::new);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Hierarchy levels = new Hierarchy(topology, role);
        Slice result = Slice.output(0, role.chunks());
        boolean isRoot = role.rank() == role.root();
        Slice[] sums = levels.reduceToLeaders(steps, Slice.input(0, role.chunks()), parts);
        steps.sideBySide(parts, part -> {
            if (levels.leads(part)) {
                Slice ofHost = sums[part];
                sums[part] = isRoot ? result.share(part, parts) : steps.scratchLike(ofHost);
                between.among(steps, levels.leadersOf(part), ofHost, sums[part]);
            }
        });
        for (int part = 0; levels.leader() == role.root() && part < parts; part++) {
            if (isRoot && !levels.leads(part)) {
                steps.recv(levels.host().rankAt(part), result.share(part, parts));
            } else if (!isRoot && levels.leads(part)) {
                steps.send(role.root(), sums[part]);
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Hierarchy.reducingWithinHost(topology, parts, (double) bytes)
                .plus(Hierarchy.betweenHosts(topology, parts, between, bytes))
                .plus(Cost.exchange(parts - 1, 0, (double) bytes / parts));
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public boolean streams(boolean skewed) {
        return between.streams(skewed);
    }
}
