package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Schedule;
import io.jccl.internal.schedule.Steps;
import java.util.List;

/** One way to do one collective: a pure function from a rank's role to its steps, and what they cost. */
public interface Algorithm {
    /** The name that the {@code algorithm} setting takes. */
    String name();

    /** The forms that it can take on these hosts, such as one for each radix. The cost model chooses among them. */
    default List<? extends Algorithm> variants(Topology topology) {
        return List.of(this);
    }

    /** Describes this variant, such as "radix 4"; empty if the algorithm has only one. */
    default String variant() {
        return "";
    }

    /** Writes this rank's steps for one window. */
    void write(Steps steps, Role role, Topology topology);

    /**
     * The cost for a vector of {@code bytes}, or in a collective that has a block for each rank, for blocks of that
     * size.
     */
    Cost cost(Topology topology, long bytes, Order order);

    /**
     * The cost when blocks differ in length. An algorithm that {@link #packs} pads them all to the longest. For any
     * other, the busiest host is assumed to have the longest block, and its other blocks the mean length.
     */
    default Cost skewedCost(Topology topology, long longestBytes, long meanBytes, Order order) {
        int members = topology.maxPerHost();
        return cost(topology, packs() ? longestBytes : (longestBytes + (members - 1) * meanBytes) / members, order);
    }

    /**
     * Whether data flows only one way, so that a rank goes on to the next window while others are still on this one.
     *
     * @param skewed whether a few blocks are far longer than the rest
     */
    default boolean streams(boolean skewed) {
        return false;
    }

    /**
     * Whether this algorithm combines operands in an order that satisfies {@code order}. True if it only moves data.
     */
    default boolean keeps(Order order) {
        return true;
    }

    /**
     * How many chunks to cut a window of a vector into. {@code pieces} is how many chunks of the ideal size the whole
     * call would fill.
     */
    default int chunks(Topology topology, long pieces) {
        return 1;
    }

    /**
     * An estimate of the most chunks that a rank holds in staging at once. Staging is bounded, so this limits the chunk
     * size.
     */
    default int footprint(Topology topology) {
        return 4;
    }

    /** Whether messages hold several blocks side by side, padded to one length. */
    default boolean packs() {
        return false;
    }

    /**
     * Whether partial sums are never sent: a rank either receives a finished result, or computes it from raw inputs.
     * 16-bit floats can then be sent as 16 bits, and still be rounded only once.
     */
    default boolean sumsAtOwner(Topology topology) {
        return topology.ranks() == 2;
    }

    /** Whether every block goes straight from input to output, with no scratch and no rank in between. */
    default boolean movesDirectly() {
        return false;
    }

    /** Whether only one rank works at a time at this size, so that ranks that share a core do not slow each other. */
    default boolean takesTurns(long bytes) {
        return false;
    }

    /** Whether the network does part of the arithmetic. It then has one channel, and runs only when it is named. */
    default boolean usesCollNet() {
        return false;
    }

    default Schedule schedule(Role role, Topology topology) {
        Steps steps = new Steps(role);
        write(steps, role, topology);
        return steps.build();
    }
}
