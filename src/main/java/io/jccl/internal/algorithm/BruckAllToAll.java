package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Bruck's algorithm: a block that must go d ranks ahead makes one hop for each bit of d, packed with the others that
 * make the same hop.
 *
 * <p>⌈log p⌉ steps; each rank sends, packs and unpacks about p / 2 blocks in each.
 */
final class BruckAllToAll implements Algorithm {
    @Override
    public String name() {
        return "bruck";
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank());
        int size = team.size();
        int waiting = steps.reserve(size);
        int outgoing = steps.reserve(size / 2);
        int incoming = steps.reserve(size / 2);
        Slice[] byDistance = new Slice[size];
        Arrays.setAll(byDistance, distance -> Slice.input(team.ahead(distance)));
        for (int hop = 1; hop < size; hop *= 2) {
            int bit = hop;
            int[] moving = IntStream.range(0, size)
                    .filter(distance -> (distance & bit) != 0)
                    .toArray();
            for (int i = 0; i < moving.length; i++) {
                steps.copy(byDistance[moving[i]], Slice.packed(outgoing + i, 1));
            }
            steps.nextRound();
            steps.send(team.ahead(hop), Slice.packed(outgoing, moving.length));
            steps.recv(team.behind(hop), Slice.packed(incoming, moving.length));
            steps.nextRound();
            for (int i = 0; i < moving.length; i++) {
                byDistance[moving[i]] = Slice.packed(waiting + moving[i], 1);
                steps.copy(Slice.packed(incoming + i, 1), byDistance[moving[i]]);
            }
        }
        for (int distance = 0; distance < size; distance++) {
            steps.copy(byDistance[distance], Slice.output(team.behind(distance)));
        }
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int ranks = topology.ranks();
        return Cost.doubling(topology, ranks, distance -> bytes * (ranks / 2))
                .packing((double) ranks * bytes * (1 + Cost.log2Ceiling(ranks)));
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
