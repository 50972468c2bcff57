package io.jccl.internal.algorithm;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.schedule.Collective;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Every algorithm of every collective. Of two with the same predicted time, the earlier is chosen. */
public final class Catalog {
    private static final Map<Collective, List<Algorithm>> ALGORITHMS = new ConcurrentHashMap<>();

    private static final Map<Collective, Algorithm> FIRST = new ConcurrentHashMap<>();

    private Catalog() {}

    public static List<Algorithm> of(Collective collective) {
        return requireNonNull(ALGORITHMS.computeIfAbsent(collective, Catalog::list));
    }

    /** For gather, scatter and alltoall: the one that moves each block straight to its rank. */
    public static Algorithm direct(Collective collective) {
        return first(collective);
    }

    /** The first of the collective's algorithms. It is made without loading the classes of the others. */
    public static Algorithm first(Collective collective) {
        FIRST.putIfAbsent(
                collective,
                switch (collective) {
                    case BARRIER -> new DisseminationBarrier(2);
                    case BROADCAST -> new BinomialBroadcast(2);
                    case REDUCE -> new BinomialReduce(2);
                    case ALL_REDUCE -> new DoublingAllReduce(2);
                    case SCAN, EXCLUSIVE_SCAN -> new RingScan();
                    case REDUCE_SCATTER -> new DirectReduceScatter();
                    case ALL_GATHER -> new DirectAllGather();
                    case SCATTER -> new DirectScatter();
                    case GATHER -> new DirectGather();
                    case ALL_TO_ALL -> new DirectAllToAll();
                });
        return requireNonNull(FIRST.get(collective));
    }

    private static List<Algorithm> list(Collective collective) {
        Algorithm first = first(collective);
        return switch (collective) {
            case BARRIER -> List.of(first, new HierarchicalBarrier(new DisseminationBarrier(2)));
            case BROADCAST ->
                List.of(
                        first,
                        new RingBroadcast(),
                        new TreeBroadcast(),
                        new HierarchicalBroadcast(1, new BinomialBroadcast(2)));
            case REDUCE ->
                List.of(first, new RingReduce(), new TreeReduce(), new HierarchicalReduce(1, new BinomialReduce(2)));
            case ALL_REDUCE ->
                List.of(
                        first,
                        new DirectAllReduce(),
                        new RingAllReduce(),
                        new RabenseifnerAllReduce(2),
                        new TreeAllReduce(),
                        new HierarchicalAllReduce(1, new DoublingAllReduce(2)),
                        new CollNetAllReduce());
            case SCAN, EXCLUSIVE_SCAN -> List.of(first, new DoublingScan(2), new HierarchicalScan(new DoublingScan(2)));
            case REDUCE_SCATTER ->
                List.of(
                        first,
                        new RingReduceScatter(),
                        new HalvingReduceScatter(2),
                        new HierarchicalReduceScatter(new HalvingReduceScatter(2)));
            case ALL_GATHER ->
                List.of(
                        first,
                        new RingAllGather(),
                        new BruckAllGather(2),
                        new HierarchicalAllGather(new BruckAllGather(2)));
            case SCATTER -> List.of(first, new BinomialScatter(2), new HierarchicalScatter(new BinomialScatter(2)));
            case GATHER -> List.of(first, new BinomialGather(2), new HierarchicalGather(new BinomialGather(2)));
            case ALL_TO_ALL -> List.of(first, new PairwiseAllToAll(), new BruckAllToAll(2), new HierarchicalAllToAll());
        };
    }
}
