package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * The data streams from the root through every rank, chunk behind chunk.
 *
 * <p>p − 1 steps to fill the pipeline; each rank sends n bytes.
 */
final class RingBroadcast implements TeamAlgorithm {
    @Override
    public String name() {
        return "ring";
    }

    @Override
    public List<RingBroadcast> variants(Topology topology) {
        return List.of(this);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        among(steps, topology.chain(role.rank(), role.root()), Slice.NOTHING, Slice.output(0));
    }

    @Override
    public void among(Steps steps, Team chain, Slice unused, Slice data) {
        if (!chain.isFirst()) {
            steps.recv(chain.behind(1), data);
        }
        steps.nextRound();
        if (!chain.isLast()) {
            steps.send(chain.ahead(1), data);
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.chain(topology, (double) bytes);
    }

    @Override
    public boolean streams(boolean skewed) {
        return true;
    }
}
