package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;
import java.util.Objects;

/**
 * Each run of consecutive ranks on a host scans within itself. The last ranks of the runs then scan their totals, and
 * each broadcasts to its run the total of all earlier runs.
 *
 * <p>2 ⌈log<sub>8</sub> m⌉ steps within a host, and ⌈log<sub>k</sub> h⌉ between hosts if each host is one run.
 */
final class HierarchicalScan implements Algorithm {
    private final DoublingScan between;

    HierarchicalScan(DoublingScan between) {
        this.between = between;
    }

    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public List<HierarchicalScan> variants(Topology topology) {
        return between.variants(topology.onePerHost()).stream()
                .map(HierarchicalScan::new)
                .toList();
    }

    @Override
    public String variant() {
        return Hierarchy.describe(1, between);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Slice input = Slice.input(0);
        Slice output = Slice.output(0);
        int radix = Hierarchy.localRadix(topology);
        Team run = topology.run(role.rank());
        boolean inclusive = role.collective() == Collective.SCAN;
        Slice inRun = new DoublingScan(radix).among(steps, run, input, inclusive);
        Slice before = steps.scratchLike(input);
        if (run.isLast()) {
            Slice total = inRun == null ? input : inclusive ? inRun : steps.scratchLike(input);
            if (inRun != null && !inclusive) {
                steps.reduce(inRun, input, total);
                steps.nextRound();
            }
            before = Objects.requireNonNullElse(
                    between.among(steps, topology.endsOfRuns(role.rank()), total, false), before);
        }
        boolean isFirstRun = run.rankAt(0) == 0;
        if (!isFirstRun) {
            new BinomialBroadcast(radix).among(steps, run.reversed(), Slice.NOTHING, before);
        }
        if (inRun != null && !isFirstRun) {
            steps.reduce(before, inRun, output);
        } else if (inRun != null || !isFirstRun) {
            steps.copy(inRun != null ? inRun : before, output);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int runsOnHost = Math.ceilDiv(topology.runs(), topology.hosts());
        return Hierarchy.reducingWithinHost(topology, 1, (double) bytes)
                .times(2)
                .plus(between.cost(topology.onePerHost(), bytes, order)
                        .sharingLinks(runsOnHost)
                        .times(1 + Math.log(runsOnHost)));
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }

    @Override
    public int footprint(Topology topology) {
        return 8 + between.footprint(topology.onePerHost());
    }

    @Override
    public boolean sumsAtOwner(Topology topology) {
        return false;
    }
}
