package io.jccl.internal.algorithm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/** The binomial tree rooted at a team's first position. A subtree covers consecutive positions. */
final class Binomial {
    private Binomial() {}

    /** The parent's rank; not for the root. */
    static int parent(Team team) {
        return team.behind(Integer.lowestOneBit(team.position()));
    }

    /** How far ahead each child is, nearest first. */
    static List<Integer> childDistances(Team team) {
        List<Integer> distances = new ArrayList<>();
        for (int distance = 1; distance < width(team, 0); distance *= 2) {
            distances.add(distance);
        }
        return distances;
    }

    /** The number of ranks in the subtree of the rank {@code distance} ahead. */
    static int width(Team team, int distance) {
        int position = team.position() + distance;
        return position == 0 ? team.size() : Math.min(Integer.lowestOneBit(position), team.size() - position);
    }

    /** The cost of moving a block between the root and every rank. */
    static Cost blockCost(Topology topology, long blockBytes) {
        int ranks = topology.ranks();
        return cost(topology, distance -> blockBytes * Math.min(distance, ranks - distance))
                .packing((double) ranks * blockBytes);
    }

    /** A step at each distance d, in which one rank in 2d sends. */
    static Cost cost(Topology topology, IntToLongFunction bytesAtDistance) {
        return Cost.logarithmic(
                topology.ranks(),
                distance -> Math.ceilDiv(topology.swapCrossings(distance), distance),
                bytesAtDistance);
    }
}
