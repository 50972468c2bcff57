package io.jccl.internal.algorithm;

/** A hierarchical algorithm on a vector that is cut into parts, each of which has its own leader on every host. */
abstract class HierarchicalInParts implements Algorithm {
    final int parts;

    /** What the leaders of one part run among themselves. */
    final TeamAlgorithm between;

    HierarchicalInParts(int parts, TeamAlgorithm between) {
        this.parts = parts;
        this.between = between;
    }

    @Override
    public final String name() {
        return "hierarchical";
    }

    @Override
    public final String variant() {
        return Hierarchy.describe(parts, between);
    }

    @Override
    public final int chunks(Topology topology, long pieces) {
        return parts * between.chunks(topology.onePerHost(), 1);
    }

    /** A rank stages the sums of the parts that it leads, and what {@link #between} needs for each. */
    @Override
    public final int footprint(Topology topology) {
        Topology leaders = topology.onePerHost();
        int sums = topology.maxPerHost() == 1
                ? 0
                : (2 + Cost.log2Ceiling(topology.maxPerHost())) * between.chunks(leaders, 1);
        return Math.ceilDiv(parts, topology.minPerHost()) * (sums + between.footprint(leaders));
    }
}
