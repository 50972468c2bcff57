package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * A rank's place in one of two binary trees with the same root, each of which carries half of the data. A node that
 * forwards in one is a leaf in the other, so every link is used in both directions (Sanders, Speck and Träff).
 *
 * <p>With several hosts the trees join one leader from each, and a host's other ranks hang from it in a chain.
 */
record DoubleTree(int parent, List<Integer> children, int depth) {
    static final int TREES = 2;
    static final int NO_PARENT = -1;

    static DoubleTree of(Topology topology, int rank, int root, int tree) {
        if (topology.hosts() == 1) {
            return among(topology.chain(rank, root), tree);
        }
        Team host = topology.host(rank, root);
        DoubleTree leader = among(topology.leaders(rank, root), tree);
        List<Integer> children = new ArrayList<>(host.isLast() ? List.of() : List.of(host.ahead(1)));
        if (host.isFirst()) {
            children.addAll(leader.children);
        }
        return new DoubleTree(
                host.isFirst() ? leader.parent : host.behind(1), children, leader.depth + host.position());
    }

    /** No rank is deeper than this. */
    static int height(Topology topology) {
        return localHops(topology) + Cost.log2Ceiling(topology.hosts());
    }

    /** The cost of streaming {@code bytes} between the root and every rank. */
    static Cost cost(Topology topology, long bytes) {
        // The factor is the overhead of serving two children at each level, in two trees.
        Cost path = Cost.pipeline(localHops(topology), Cost.log2Ceiling(topology.hosts()), (double) bytes);
        return path.plus(new Cost(0, 0, 0, path.remoteMessages(), 0, 0)
                        .atPace(new Cost.Pace(0, path.pace().linkMessages(), 0)))
                .times(1.25);
    }

    boolean isRoot() {
        return parent == NO_PARENT;
    }

    /**
     * Combines the children's partial results with {@code input} in {@code sum} and passes it up. All ranks of one
     * depth send in the same round, counted from {@code firstRound}, so the two trees cannot deadlock.
     */
    void reduceUp(Steps steps, int firstRound, int height, Slice input, Slice sum) {
        Slice partial = input;
        steps.inRound(firstRound + height - depth - 1);
        for (int child : children) {
            steps.recvReduce(child, partial, sum);
            partial = sum;
        }
        if (isRoot()) {
            steps.copy(partial, sum);
        } else {
            steps.nextRound();
            steps.send(parent, partial);
        }
    }

    /** Passes {@code data} down, starting from the root in {@code firstRound}. */
    void broadcastDown(Steps steps, int firstRound, Slice data) {
        steps.inRound(firstRound + depth - 1);
        if (!isRoot()) {
            steps.recv(parent, data);
        }
        steps.nextRound();
        for (int child : children) {
            steps.send(child, data);
        }
    }

    /**
     * The number of chunks for the two trees together: enough to keep every level busy, if the call has that many
     * pieces.
     */
    static int chunks(Topology topology, long pieces) {
        return TREES * Math.clamp(pieces / TREES, 1, Math.max(1, Math.min(2 * height(topology), 16)));
    }

    private static int localHops(Topology topology) {
        return topology.hosts() == 1 ? Cost.log2Ceiling(topology.ranks()) : topology.maxPerHost() - 1;
    }

    // The root has label 0. The labels from 1 form a binary search tree whose leaves are the odd labels. The second
    // tree shifts the labels by one, which swaps leaves and inner nodes.
    private static DoubleTree among(Team team, int tree) {
        int last = team.size() - 1;
        IntUnaryOperator rankOf = label -> team.rankAt(label == 0 ? 0 : Math.floorMod(label - 1 - tree, last) + 1);
        int label = team.isFirst() ? 0 : (team.position() - 1 + tree) % last + 1;
        int parent = NO_PARENT;
        int node = 0;
        int depth = 0;
        int low = 0;
        int high = last;
        while (node != label) {
            low = label > node ? node + 1 : low;
            high = label < node ? node - 1 : high;
            parent = rankOf.applyAsInt(node);
            node = roundest(low, high);
            depth++;
        }
        List<Integer> children = new ArrayList<>();
        if (low < node) {
            children.add(rankOf.applyAsInt(roundest(low, node - 1)));
        }
        if (node < high) {
            children.add(rankOf.applyAsInt(roundest(node + 1, high)));
        }
        return new DoubleTree(parent, children, depth);
    }

    /** The number in the range with the most trailing zero bits. */
    private static int roundest(int low, int high) {
        return high & -Integer.highestOneBit((low - 1) ^ high);
    }
}
