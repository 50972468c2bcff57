package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Everyone sends its block to everyone, several peers at a time.
 *
 * <p>1 step of p − 1 messages; each rank sends p − 1 blocks.
 */
final class DirectAllGather implements Algorithm {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        DirectAllToAll.exchange(steps, topology, role.rank(), peer -> Slice.input(0), Slice::output);
    }

    /**
     * An allgather of a vector's {@code parts}, in one round. Part k starts on the team's rank k, modulo the team's
     * size.
     */
    static void fromOwners(Steps steps, Team team, int parts, Slice data) {
        for (int part = 0; part < parts; part++) {
            if (team.rankAt(part) != team.self()) {
                steps.recv(team.rankAt(part), data.share(part, parts));
            }
            for (int distance = 1; team.rankAt(part) == team.self() && distance < team.size(); distance++) {
                steps.send(team.ahead(distance), data.share(part, parts));
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, topology.maxPerHost(), (double) bytes);
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * DirectAllToAll.peersInFlight(topology);
    }

    @Override
    public boolean movesDirectly() {
        return true;
    }
}
