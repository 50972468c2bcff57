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
        exchange(steps, topology.everyone(role.rank()), PEERS_IN_FLIGHT, Slice::input, Slice::output);
    }

    /** Ranks start with different peers, so that none is everyone's first. */
    static void exchange(
            Steps steps, Team team, int peersInFlight, IntFunction<Slice> sentTo, IntFunction<Slice> receivedFrom) {
        steps.copy(sentTo.apply(team.self()), receivedFrom.apply(team.self()));
        for (int distance = 1; distance < team.size(); distance++) {
            steps.send(team.ahead(distance), sentTo.apply(team.ahead(distance)));
            steps.recv(team.behind(distance), receivedFrom.apply(team.behind(distance)));
            if (distance % peersInFlight == 0) {
                steps.nextRound();
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, topology.mostPerHost(), (double) bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return topology.ranks() + 2 * Math.min(topology.ranks() - 1, PEERS_IN_FLIGHT);
    }
}
