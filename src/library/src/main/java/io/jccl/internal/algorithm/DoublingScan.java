package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hillis and Steele's scan: at each step a rank's result covers k times as many ranks.
 *
 * <p>⌈log<sub>k</sub> p⌉ steps; each rank sends (k − 1) n bytes in each.
 */
final class DoublingScan implements Algorithm {
    private final int radix;

    DoublingScan(int radix) {
        this.radix = radix;
    }

    @Override
    public String name() {
        return "doubling";
    }

    @Override
    public List<DoublingScan> variants(Topology topology) {
        return Radix.variants(topology, DoublingScan::new);
    }

    @Override
    public String variant() {
        return Radix.describe(radix);
    }

    @Override
    public void write(Steps steps, Role role, Topology topology) {
        Slice result =
                among(steps, topology.everyone(role.rank()), Slice.input(0), role.collective() == Collective.SCAN);
        if (result != null) {
            steps.copy(result, Slice.output(0));
        }
    }

    /** Returns where the result is; null for the first rank of an exclusive scan. */
    @Nullable
    Slice among(Steps steps, Team team, Slice input, boolean inclusive) {
        // The running result alternates between two buffers, so that a round need not wait for its sends to end before
        // it writes the next result.
        Deque<Slice> spare = new ArrayDeque<>(List.of(steps.scratchLike(input), steps.scratchLike(input)));
        Slice lower = inclusive ? Slice.NOTHING : steps.scratchLike(input);
        Slice upToOwn = input;
        for (int stride : Radix.strides(team.size(), radix)) {
            for (int distance : Radix.distances(team.size() - team.position(), radix, stride)) {
                steps.send(team.ahead(distance), upToOwn);
            }
            List<Integer> sources = Radix.distances(team.position() + 1, radix, stride);
            for (int distance : sources) {
                if (inclusive) {
                    steps.recvPrepend(team.behind(distance), upToOwn, spare.getFirst());
                    upToOwn = spare.getFirst();
                } else if (distance == 1) {
                    steps.recv(team.behind(distance), lower);
                } else {
                    steps.recvPrepend(team.behind(distance), lower, lower);
                }
            }
            if (!inclusive && !sources.isEmpty() && (long) stride * radix < team.size() - team.position()) {
                upToOwn = spare.getFirst();
                steps.reduce(lower, input, upToOwn);
            }
            spare.add(spare.remove());
            steps.nextRound();
        }
        return inclusive ? upToOwn : team.isFirst() ? null : lower;
    }

    @Override
    public Cost cost(Topology topology, long bytes, Order order) {
        return Cost.shifts(topology, radix, _ -> (double) bytes)
                .reducing((double) bytes * (1 + (radix - 1) * Radix.levels(topology.ranks(), radix)));
    }

    @Override
    public boolean keeps(Order order) {
        return order != Order.SERIAL;
    }

    @Override
    public int footprint(Topology topology) {
        return 2 + radix;
    }
}
