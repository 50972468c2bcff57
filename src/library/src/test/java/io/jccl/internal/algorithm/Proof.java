package io.jccl.internal.algorithm;

import io.jccl.internal.schedule.Checker;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Schedule;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Proves algorithms with the symbolic checker. As a program, it proves them all for the rank count that it is given. */
public final class Proof {
    private Proof() {}

    public static void main(String[] arguments) {
        int ranks = Integer.parseInt(arguments[0]);
        List<Collective> named =
                Stream.of(arguments).skip(1).map(Collective::valueOf).toList();
        for (Collective collective : named.isEmpty() ? List.of(Collective.values()) : named) {
            proveAtScale(collective, ranks);
            System.out.println(collective.method() + ": proved for " + ranks + " ranks");
        }
    }

    static void proveAtScale(Collective collective, int ranks) {
        for (Topology topology : List.of(Topology.oneHost(ranks), roundRobin(ranks, ranks / 12 + 2))) {
            prove(collective, topology, collective.hasRoot() ? ranks / 3 : 0);
        }
    }

    static Topology roundRobin(int ranks, int hosts) {
        return Topology.of(
                IntStream.range(0, ranks).mapToObj(rank -> rank % hosts).toList());
    }

    /** Every variant of every algorithm, in each order that it keeps. Two ranks in three work in place, and then the others. */
    static void prove(Collective collective, Topology topology, int root) {
        for (Algorithm algorithm : Catalog.of(collective).stream()
                .flatMap(each -> each.variants(topology).stream())
                .toList()) {
            for (Order order : collective.reduces() ? List.of(Order.values()) : List.of(Order.ANY)) {
                for (int variant = 0; variant < 2 && algorithm.keeps(order); variant++) {
                    prove(algorithm, collective, topology, root, order, variant == 1);
                }
            }
        }
    }

    private static void prove(
            Algorithm algorithm, Collective collective, Topology topology, int root, Order order, boolean flipped) {
        int ranks = topology.ranks();
        int chunks = collective.hasBlocks() ? ranks : algorithm.chunks(topology, flipped ? 1 : 100);
        List<Schedule> schedules = IntStream.range(0, ranks)
                .mapToObj(rank -> new Role(
                        collective,
                        ranks,
                        rank,
                        root,
                        chunks,
                        order,
                        mayBeInPlace(collective, rank, root) && (rank % 3 == 0) == flipped))
                .map(role -> algorithm.schedule(role, topology))
                .toList();
        try {
            Checker.check(schedules);
        } catch (Checker.Fault fault) {
            throw new AssertionError(
                    algorithm.name() + " " + algorithm.variant() + " " + collective + ", " + ranks + " ranks on "
                            + topology.hosts() + " hosts, root " + root + ", " + order + ": " + fault.getMessage(),
                    fault);
        }
    }

    private static boolean mayBeInPlace(Collective collective, int rank, int root) {
        return collective != Collective.BROADCAST && (!collective.hasRoot() || rank == root);
    }
}
