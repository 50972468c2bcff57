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

    /** What tells it from its other variants; empty if it has none. */
    default String variant() {
        return "";
    }

    /** Writes this rank's steps for one window. */
    void write(Steps steps, Role role, Topology topology);

    /** The cost for a vector of {@code bytes}, or where there are blocks, for blocks of that size. */
    Cost cost(Topology topology, long bytes, Order order);

    /** The same where blocks differ. Unless it pads them, the busiest host has the longest block and others of the mean size. */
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

    /** Whether a reduction can keep this order. Algorithms that only move data keep any. */
    default boolean keeps(Order order) {
        return true;
    }

    /** How many chunks a window of a vector has, given how many {@code pieces} of the ideal size the call has. */
    default int chunks(Topology topology, long pieces) {
        return 1;
    }

    /** About the most chunks that a rank stages at once, which bounds their size. */
    default int footprint(Topology topology) {
        return 4;
    }

    /** Whether messages hold several blocks side by side, padded to one length. */
    default boolean packs() {
        return false;
    }

    /**
     * Whether no partial sum travels: a rank that needs a result gets it finished, or makes it from inputs alone. Halves
     * can then stay 16 bits wide on their way, and still be rounded once.
     */
    default boolean sumsAtOwner(Topology topology) {
        return topology.ranks() == 2;
    }

    /** Whether every block goes straight from input to output, with no scratch and no rank in between. */
    default boolean movesDirectly() {
        return false;
    }

    /** Whether ranks work one after another at this size, and so lose nothing by sharing cores. */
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
