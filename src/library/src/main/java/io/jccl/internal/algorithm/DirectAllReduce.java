package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Everyone sends each block to its owner, who combines them in rank order and sends the result to everyone.
 *
 * <p>2 steps of p − 1 messages; each rank sends 2n (p − 1) / p bytes.
 */
final class DirectAllReduce implements Algorithm {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank());
        Slice own = Slice.output(role.rank());
        DirectReduceScatter.among(steps, team, Slice::input, own);
        steps.nextRound();
        DirectAllToAll.exchange(steps, topology, role.rank(), peer -> own, Slice::output);
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        double block = (double) bytes / topology.ranks();
        return Cost.fan(topology, topology.maxPerHost(), block).times(2).reducing(bytes - block);
    }

    @Override
    public int chunks(Topology topology, long pieces) {
        return topology.ranks();
    }

    @Override
    public int footprint(Topology topology) {
        return 2 * topology.ranks();
    }

    @Override
    public boolean sumsAtOwner(Topology topology) {
        return true;
    }
}
