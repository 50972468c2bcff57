package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * In round i each rank signals those that are a multiple of k<sup>i</sup> ahead (Hensgen, Finkel and Manber).
 *
 * <p>⌈log<sub>k</sub> p⌉ steps of k − 1 messages.
 */
final class DisseminationBarrier implements Algorithm {
    private final int radix;

    DisseminationBarrier(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "dissemination";
    }

    @Override
    public List<DisseminationBarrier> variants(Topology topology) {
        return Radix.variants(topology, DisseminationBarrier::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.everyone(role.rank()));
    }

    void among(Steps steps, Team team) {
        for (int stride : Radix.strides(team.size(), radix)) {
            for (int distance : Radix.distances(team.size(), radix, stride)) {
                steps.send(team.ahead(distance), Slice.NOTHING);
                steps.recv(team.behind(distance), Slice.NOTHING);
            }
            steps.nextRound();
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.shifts(topology, radix, _ -> 0);
    }
}
