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

    /** For gather, scatter and alltoall: the one that moves each block straight to its rank. */
    public static Algorithm direct(Collective collective) {
        return of(collective).getFirst();
    }

    private static List<Algorithm> list(Collective collective) {
        return switch (collective) {
            case BARRIER -> List.of(new DisseminationBarrier(2), new HierarchicalBarrier(new DisseminationBarrier(2)));
            case BROADCAST ->
                List.of(
                        new BinomialBroadcast(2),
                        new RingBroadcast(),
                        new TreeBroadcast(),
                        new HierarchicalBroadcast(1, new BinomialBroadcast(2)));
            case REDUCE ->
                List.of(
                        new BinomialReduce(2),
                        new RingReduce(),
                        new TreeReduce(),
                        new HierarchicalReduce(1, new BinomialReduce(2)));
            case ALL_REDUCE ->
                List.of(
                        new DoublingAllReduce(2),
                        new DirectAllReduce(),
                        new RingAllReduce(),
                        new RabenseifnerAllReduce(2),
                        new TreeAllReduce(),
                        new HierarchicalAllReduce(1, new DoublingAllReduce(2)),
                        new CollNetAllReduce());
            case SCAN, EXCLUSIVE_SCAN ->
                List.of(new RingScan(), new DoublingScan(2), new HierarchicalScan(new DoublingScan(2)));
            case REDUCE_SCATTER ->
                List.of(
                        new DirectReduceScatter(),
                        new RingReduceScatter(),
                        new HalvingReduceScatter(2),
                        new HierarchicalReduceScatter(new HalvingReduceScatter(2)));
            case ALL_GATHER ->
                List.of(
                        new DirectAllGather(),
                        new RingAllGather(),
                        new BruckAllGather(2),
                        new HierarchicalAllGather(new BruckAllGather(2)));
            case SCATTER ->
                List.of(new DirectScatter(), new BinomialScatter(2), new HierarchicalScatter(new BinomialScatter(2)));
            case GATHER ->
                List.of(new DirectGather(), new BinomialGather(2), new HierarchicalGather(new BinomialGather(2)));
            case ALL_TO_ALL ->
                List.of(new DirectAllToAll(), new PairwiseAllToAll(), new BruckAllToAll(2), new HierarchicalAllToAll());
        };
    }
}
