package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntConsumer;

/**
 * Every rank sends its block straight to the root.
 *
 * <p>1 step; the root moves p − 1 blocks, several at a time.
 */
final class DirectGather implements Algorithm {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        if (role.rank() != role.root()) {
            steps.send(role.root(), Slice.input(0));
            return;
        }
        steps.copy(Slice.input(0), Slice.output(role.root()));
        DirectGather.forEachPeer(steps, topology.everyone(role.root()), peer -> steps.recv(peer, Slice.output(peer)));
    }

    /** Visits the other ranks, in rounds of as many as may be in flight. */
    static void forEachPeer(Steps steps, Team team, IntConsumer transfer) {
        for (int distance = 1; distance < team.size(); distance++) {
            transfer.accept(team.ahead(distance));
            if (distance % DirectAllToAll.PEERS_IN_A_ROUND == 0) {
                steps.nextRound();
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, 1, (double) bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return DirectAllToAll.peersInFlight(topology);
    }

    @Override
    public boolean movesDirectly() {
        return true;
    }

    @Override
    public boolean streams(boolean skewed) {
        return true;
    }
}
