package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Recursive halving for any rank count and radix: Bruck's allgather, run backwards. Each rank keeps a {@link Line} of
 * blocks that starts with its own. At each step it cuts the line into k parts, keeps the first, and sends each other
 * part to the owner of that part's first block, who adds it to its own line.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps of k − 1 messages; each rank sends p − 1 blocks, and packs p.
 */
final class HalvingReduceScatter implements Algorithm {
    private final int radix;

    HalvingReduceScatter(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "halving";
    }

    @Override
    public List<HalvingReduceScatter> variants(Topology topology) {
        return Radix.variants(topology, HalvingReduceScatter::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank());
        Line line = Line.reserve(steps, team.size());
        line.pack(steps, team::ahead);
        among(steps, team, line);
        steps.copy(line.part(0, 1), Slice.output(0));
    }

    /**
     * Runs the reduce-scatter in a team. {@code line} holds all of this rank's input, and ends up with this rank's
     * result at its start.
     */
    void among(Steps steps, Team team, Line line) {
        for (int kept : Radix.strides(team.size(), radix).reversed()) {
            steps.nextRound();
            for (int distance : Radix.distances(team.size(), radix, kept)) {
                int passed = Math.min(kept, team.size() - distance);
                steps.send(team.ahead(distance), line.part(distance, passed));
                steps.recvReduce(team.behind(distance), line.part(0, passed), line.part(0, passed));
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return new BruckAllGather(radix).cost(topology, bytes, order).reducing((topology.ranks() - 1.0) * bytes);
    }

    @Override
    public boolean keeps(Order order) {
        return order == Order.ANY;
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * topology.ranks();
    }

    @Override
    public boolean packs() {
        return true;
    }
}
