package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import org.jspecify.annotations.Nullable;

/**
 * A reduce-scatter and an allgather of a vector, in levels, for any number of ranks.
 *
 * <p>At each level the team falls into groups of neighbours, of {@code radix} ranks or a few more. The data is cut into
 * as many parts as the smallest group has ranks, and the owners of one part, one from each group, are the next level's
 * team. The extra ranks of a larger group own no part. They send and receive in the same steps as the others, so they
 * add no hop.
 */
record Butterfly(Team team, int radix) {
    /** How many chunks the data must have. */
    static int chunks(int size, int radix) {
        return size == 1 ? 1 : parts(size, radix) * chunks(groups(size, radix), radix);
    }

    /** The position of the rank that a reduce-scatter leaves a chunk with. */
    static int ownerOf(int chunk, int size, int radix) {
        if (size == 1) {
            return 0;
        }
        int groups = groups(size, radix);
        int chunksInPart = chunks(groups, radix);
        return Team.startOfGroup(ownerOf(chunk % chunksInPart, groups, radix), groups, size) + chunk / chunksInPart;
    }

    /** The cost of the reduce-scatter, which is also that of the allgather. */
    static Cost cost(Topology topology, int radix, long bytes) {
        Cost cost = Cost.NONE;
        double partBytes = (double) bytes;
        for (int size = topology.ranks(); size > 1; size = groups(size, radix)) {
            int members = Math.ceilDiv(size, groups(size, radix));
            partBytes /= parts(size, radix);
            cost = cost.plus(
                    Cost.exchange(members - 1, topology.groupCrossings(topology.ranks() / size, members), partBytes));
        }
        return cost;
    }

    /**
     * Reduces in the team's order, and returns where this rank has its chunk; null if it owns none.
     *
     * @param output where partial results may go, chunk for chunk; null for scratch
     */
    @Nullable
    Slice reduceScatter(Steps steps, Slice input, @Nullable Slice output) {
        if (team.size() == 1) {
            return input;
        }
        Butterfly next = next();
        Slice sum = next == null ? Slice.NOTHING : output != null ? ownPart(output) : steps.scratchLike(ownPart(input));
        DirectReduceScatter.toOwners(steps, group(), parts(team.size(), radix), input, _ -> sum);
        steps.nextRound();
        return next == null ? null : next.reduceScatter(steps, sum, sum);
    }

    /** Gives every rank all of {@code data}. Beforehand, each chunk is valid only on the rank that owns it. */
    void allGather(Steps steps, Slice data) {
        if (team.size() > 1) {
            Butterfly next = next();
            if (next != null) {
                next.allGather(steps, ownPart(data));
            }
            DirectAllGather.fromOwners(steps, group(), parts(team.size(), radix), data);
            steps.nextRound();
        }
    }

    /** This rank's chunk of {@code data}; null if it owns none. */
    @Nullable
    Slice ownChunk(Slice data) {
        Butterfly next = team.size() == 1 ? null : next();
        return team.size() == 1 ? data : next == null ? null : next.ownChunk(ownPart(data));
    }

    private Team group() {
        return team.group(groups(team.size(), radix));
    }

    private Slice ownPart(Slice data) {
        return data.share(group().position(), parts(team.size(), radix));
    }

    private @Nullable Butterfly next() {
        int part = group().position();
        return part < parts(team.size(), radix)
                ? new Butterfly(team.counterparts(groups(team.size(), radix)), radix)
                : null;
    }

    private static int groups(int size, int radix) {
        return Math.max(1, size / radix);
    }

    private static int parts(int size, int radix) {
        return size / groups(size, radix);
    }
}
