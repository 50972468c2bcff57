package io.jccl.internal.algorithm;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.schedule.Collective;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Every algorithm of every collective. Of two with the same predicted time, the earlier is chosen. */
public final class Catalog {
    private static final Map<Collective, List<Algorithm>> ALGORITHMS = new ConcurrentHashMap<>();

    private Catalog() {}

    public static List<Algorithm> of(Collective collective) {
        return requireNonNull(ALGORITHMS.computeIfAbsent(collective, Catalog::list));
    }

    private static List<Algorithm> list(Collective collective) {
        return switch (collective) {
            case BARRIER -> List.of(new DisseminationBarrier(), new HierarchicalBarrier());
            case BROADCAST ->
                List.of(new BinomialBroadcast(), new RingBroadcast(), new TreeBroadcast(), new HierarchicalBroadcast());
            case REDUCE -> List.of(new BinomialReduce(), new RingReduce(), new TreeReduce(), new HierarchicalReduce());
            case ALL_REDUCE ->
                List.of(
                        new DoublingAllReduce(),
                        new DirectAllReduce(),
                        new RingAllReduce(),
                        new RabenseifnerAllReduce(),
                        new TreeAllReduce(),
                        new HierarchicalAllReduce(),
                        new CollNetAllReduce());
            case SCAN, EXCLUSIVE_SCAN -> List.of(new RingScan(), new DoublingScan());
            case REDUCE_SCATTER ->
                List.of(
                        new DirectReduceScatter(),
                        new RingReduceScatter(),
                        new HalvingReduceScatter(),
                        new HierarchicalReduceScatter());
            case ALL_GATHER ->
                List.of(new DirectAllGather(), new RingAllGather(), new BruckAllGather(), new HierarchicalAllGather());
            case SCATTER -> List.of(new DirectScatter(), new BinomialScatter());
            case GATHER -> List.of(new DirectGather(), new BinomialGather());
            case ALL_TO_ALL ->
                List.of(new DirectAllToAll(), new PairwiseAllToAll(), new BruckAllToAll(), new HierarchicalAllToAll());
        };
    }
}
