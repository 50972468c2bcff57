package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;

/**
 * Each rank exchanges block k directly with its k-th neighbour. Being neighbours must be mutual.
 *
 * <p>1 step, of a message for each neighbour.
 */
public final class NeighbourAllToAll implements Algorithm {
    private final int[] neighbours;

    public NeighbourAllToAll(int[] neighbours) {
        this.neighbours = neighbours;
    }

    @Override
    public String name() {
        return "neighbours";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        for (int k = 0; k < neighbours.length; k++) {
            if (neighbours[k] == role.rank()) {
                steps.copy(Slice.input(k), Slice.output(k));
            } else {
                steps.send(neighbours[k], Slice.input(k));
                steps.recv(neighbours[k], Slice.output(k));
            }
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.fan(topology, Math.min(topology.maxPerHost(), neighbours.length + 1), (double) bytes);
    }
}
