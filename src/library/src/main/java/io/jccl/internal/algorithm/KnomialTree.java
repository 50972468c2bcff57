package io.jccl.internal.algorithm;

import java.util.ArrayList;
import java.util.List;

/** The tree rooted at a team's first position in which a subtree covers consecutive positions. With radix 2 it is binomial. */
record KnomialTree(Team team, int radix) {
    /** The parent's rank. The root must not call it. */
    int parent() {
        int stride = strideOf(team.position());
        return team.behind(team.position() / stride % radix * stride);
    }

    /** How far ahead each child is, nearest first. */
    List<Integer> childDistances() {
        List<Integer> distances = new ArrayList<>();
        for (int stride : Radix.strides(width(0), radix)) {
            distances.addAll(Radix.distances(width(0), radix, stride));
        }
        return distances;
    }

    /** The number of ranks in the subtree of the rank {@code distance} ahead. */
    int width(int distance) {
        int position = team.position() + distance;
        return position == 0 ? team.size() : Math.min(strideOf(position), team.size() - position);
    }

    /**
     * The cost of one message along each edge. A message holds a vector, or with {@code blocks}, a block for each rank
     * of the subtree.
     */
    static Cost cost(Topology topology, int radix, long bytes, boolean blocks) {
        int ranks = topology.ranks();
        Cost cost = Cost.NONE;
        for (int stride : Radix.strides(ranks, radix)) {
            List<Integer> distances = Radix.distances(ranks, radix, stride);
            int leavingRoot = 0;
            int leavingHost = 0;
            for (int distance : distances) {
                leavingRoot += Math.min(1, topology.crossings(distance));
                leavingHost += topology.crossings(distance);
            }
            double subtree = Math.min(stride, (double) (ranks - stride) / distances.size());
            cost = cost.plus(Cost.exchange(
                    distances.size(),
                    Math.max(leavingRoot, Math.ceilDiv(leavingHost, stride * radix)),
                    blocks ? bytes * subtree : bytes));
        }
        return blocks ? cost.packing((double) ranks * bytes) : cost;
    }

    /** The value of the position's lowest digit that is not zero. */
    private int strideOf(int position) {
        int stride = 1;
        while (position / stride % radix == 0) {
            stride *= radix;
        }
        return stride;
    }
}
