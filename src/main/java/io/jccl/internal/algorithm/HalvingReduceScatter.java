package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Recursive halving for any rank count (Träff's circulant form). Each rank lines the blocks up from its own, and
 * keeps passing the far half to the rank at which that half starts.
 *
 * <p>⌈log p⌉ steps; each rank sends p − 1 blocks, and packs p.
 */
final class HalvingReduceScatter implements Algorithm {
    @Override
    public String name() {
        return "halving";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank());
        int line = steps.reserve(team.size());
        for (int distance = 0; distance < team.size(); distance++) {
            steps.copy(Slice.input(team.ahead(distance)), Slice.packed(line + distance, 1));
        }
        for (int held = team.size(); held > 1; held = Math.ceilDiv(held, 2)) {
            int kept = Math.ceilDiv(held, 2);
            Slice near = Slice.packed(line, held - kept);
            steps.nextRound();
            steps.send(team.ahead(kept), Slice.packed(line + kept, held - kept));
            steps.recvReduce(team.behind(kept), near, near);
        }
        steps.copy(Slice.packed(line, 1), Slice.output(0));
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return BruckAllGather.packedCost(topology, bytes).reducing((topology.ranks() - 1.0) * bytes);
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
