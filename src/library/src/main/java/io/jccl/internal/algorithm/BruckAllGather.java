package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/**
 * Bruck's algorithm: each rank keeps a {@link Line} of blocks that starts with its own. At each step it appends the
 * lines of k − 1 ranks further ahead, so its line grows k times as long.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps of k − 1 messages; each rank sends p − 1 blocks, and unpacks p.
 */
final class BruckAllGather implements Algorithm {
    private final int radix;

    BruckAllGather(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "bruck";
    }

    @Override
    public List<BruckAllGather> variants(Topology topology) {
        return Radix.variants(topology, BruckAllGather::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Team team = topology.everyone(role.rank());
        Line line = Line.reserve(steps, team.size());
        steps.copy(Slice.input(0), line.part(0, 1));
        among(steps, team, line);
        line.unpack(steps, team::ahead);
    }

    /** Runs the allgather in a team. {@code line} starts with this rank's blocks, and ends up with everyone's. */
    void among(Steps steps, Team team, Line line) {
        for (int held : Radix.strides(team.size(), radix)) {
            steps.nextRound();
            for (int distance : Radix.distances(team.size(), radix, held)) {
                int wanted = Math.min(held, team.size() - distance);
                steps.send(team.behind(distance), line.part(0, wanted));
                steps.recv(team.ahead(distance), line.part(distance, wanted));
            }
        }
        steps.nextRound();
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        int ranks = topology.ranks();
        return Cost.shifts(
                        topology,
                        radix,
                        held -> bytes
                                * Math.min(
                                        held,
                                        (double) (ranks - held)
                                                / Radix.distances(ranks, radix, held)
                                                        .size()))
                .packing((double) ranks * bytes);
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
