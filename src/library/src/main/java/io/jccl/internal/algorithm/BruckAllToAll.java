package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Bruck's algorithm: a block that must go d ranks ahead makes one hop for each digit of d, in base k, packed with the others that
 * make the same hop.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps of k − 1 messages; each rank sends, packs and unpacks about p (k − 1) / k blocks in each.
 */
final class BruckAllToAll implements Algorithm {
    private final int radix;

    BruckAllToAll(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "bruck";
    }

    @Override
    public List<BruckAllToAll> variants(Topology topology) {
        return Radix.variants(topology, BruckAllToAll::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank());
        int size = team.size();
        int waiting = steps.reserve(size);
        int outgoing = steps.reserve(size);
        int incoming = steps.reserve(size);
        Slice[] byDistance = new Slice[size];
        Arrays.setAll(byDistance, distance -> Slice.input(team.ahead(distance)));
        for (int stride : Radix.strides(size, radix)) {
            List<Integer> hops = Radix.distances(size, radix, stride);
            List<Integer> moving = new ArrayList<>();
            int[] starts = new int[hops.size() + 1];
            for (int hop = 0; hop < hops.size(); hop++) {
                for (int distance = stride; distance < size; distance++) {
                    if (distance / stride % radix == hop + 1) {
                        steps.copy(byDistance[distance], Slice.packed(outgoing + moving.size(), 1));
                        moving.add(distance);
                    }
                }
                starts[hop + 1] = moving.size();
            }
            steps.nextRound();
            for (int hop = 0; hop < hops.size(); hop++) {
                int blocks = starts[hop + 1] - starts[hop];
                steps.send(team.ahead(hops.get(hop)), Slice.packed(outgoing + starts[hop], blocks));
                steps.recv(team.behind(hops.get(hop)), Slice.packed(incoming + starts[hop], blocks));
            }
            steps.nextRound();
            for (int i = 0; i < moving.size(); i++) {
                byDistance[moving.get(i)] = Slice.packed(waiting + moving.get(i), 1);
                steps.copy(Slice.packed(incoming + i, 1), byDistance[moving.get(i)]);
            }
        }
        for (int distance = 0; distance < size; distance++) {
            steps.copy(byDistance[distance], Slice.output(team.behind(distance)));
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int ranks = topology.ranks();
        return Cost.shifts(topology, radix, _ -> (double) bytes * Math.max(1, ranks / radix))
                .packing((double) ranks * bytes * (1 + Radix.levels(ranks, radix)));
    }

    @Override
    public int footprint(Topology topology) {
        return 3 * topology.ranks();
    }

    @Override
    public boolean packs() {
        return true;
    }
}
