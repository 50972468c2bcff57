package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.function.IntFunction;

/**
 * Every block goes straight to its rank, with a window of transfers in flight.
 *
 * <p>1 step of p − 1 messages; each rank sends p − 1 blocks.
 */
final class DirectAllToAll implements Algorithm {
    static final int PEERS_IN_FLIGHT = 8;

    @Override
    public String name() {
        return "direct";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        exchange(steps, topology.everyone(role.rank()), Slice::input, Slice::output);
    }

    /**
     * In turn k, the ranks whose positions add up to k swap blocks. As a block leaves in the round in which its
     * replacement comes, working in place needs no copy of the input.
     */
    static void exchange(Steps steps, Team team, IntFunction<Slice> sentTo, IntFunction<Slice> receivedFrom) {
        steps.copy(sentTo.apply(team.self()), receivedFrom.apply(team.self()));
        for (int turn = 0; turn < team.size(); turn++) {
            if (turn > 0 && turn % PEERS_IN_FLIGHT == 0) {
                steps.nextRound();
            }
            int peer = team.rankAt(turn - team.position());
            if (peer != team.self()) {
                steps.send(peer, sentTo.apply(peer));
                steps.recv(peer, receivedFrom.apply(peer));
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, topology.maxPerHost(), (double) bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * Math.min(topology.ranks(), PEERS_IN_FLIGHT);
    }

    @Override
    public boolean movesDirectly() {
        return true;
    }
}
