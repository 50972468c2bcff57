package mpi;

import io.jccl.api.Codec;
import io.jccl.mpicore.CommBacking;
import io.jccl.mpicore.Fault;
import io.jccl.mpicore.ProcessTopology;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A graph of which each rank knows its own edges. */
final class DistributedGraph implements ProcessTopology {
    /** An edge travels as its source, its destination, its weight, and whether the receiver is its source. */
    private static final int EDGE_INTS = 4;

    final DistGraphNeighbors neighbours;

    private final int ranks;
    private final int[] sources;
    private final int[] destinations;

    private DistributedGraph(int ranks, int[] sources, int[] destinations, DistGraphNeighbors neighbours) {
        this.ranks = ranks;
        this.sources = sources;
        this.destinations = destinations;
        this.neighbours = neighbours;
    }

    /** The weights are null if there are none. */
    static DistributedGraph adjacent(
            CommBacking comm,
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights) {
        int[] from = IntStream.of(sources).map(comm::checkedRank).toArray();
        int[] to = IntStream.of(destinations).map(comm::checkedRank).toArray();
        return new DistributedGraph(
                comm.worldRanks.length,
                from,
                to,
                new DistGraphNeighbors(
                        from,
                        weights(sourceWeights, from.length),
                        to,
                        weights(destWeights, to.length),
                        sourceWeights != null));
    }

    /** Collective. Any rank may name any edge, and tells both of its ends. */
    static DistributedGraph gather(
            CommBacking comm, int[] sources, int[] degrees, int[] destinations, int @Nullable [] givenWeights) {
        int count = IntStream.of(Fault.atLeast(degrees, sources.length, "degrees"))
                .limit(sources.length)
                .map(Fault::count)
                .sum();
        Fault.atLeast(destinations, count, "destinations");
        int[] weights = weights(givenWeights, count);
        Map<Integer, IntStream.Builder> told = new HashMap<>();
        for (int i = 0, edge = 0; i < sources.length; i++) {
            for (int end = edge + degrees[i]; edge < end; edge++) {
                for (int isSource = 0; isSource < 2; isSource++) {
                    told.computeIfAbsent(
                                    comm.checkedRank(isSource == 1 ? sources[i] : destinations[edge]),
                                    _ -> IntStream.builder())
                            .add(sources[i])
                            .add(destinations[edge])
                            .add(weights[edge])
                            .add(isSource);
                }
            }
        }
        Map<Integer, int[]> sent = new HashMap<>();
        told.forEach((rank, edges) -> sent.put(rank, edges.build().toArray()));
        int[] own = comm.communicator().values(Codec.INTS).exchange(sent).values().stream()
                .flatMapToInt(IntStream::of)
                .toArray();
        boolean weighted = givenWeights != null;
        return adjacent(
                comm,
                column(own, 0, 0),
                weighted ? column(own, 2, 0) : null,
                column(own, 1, 1),
                weighted ? column(own, 2, 1) : null);
    }

    @Override
    public int ranks() {
        return ranks;
    }

    @Override
    public int[] sources(int rank) {
        return sources;
    }

    @Override
    public int[] destinations(int rank) {
        return destinations;
    }

    private static int[] weights(int @Nullable [] given, int count) {
        return given == null ? new int[count] : Arrays.copyOf(Fault.atLeast(given, count, "the weights"), count);
    }

    private static int[] column(int[] edges, int field, int isSource) {
        return IntStream.range(0, edges.length / EDGE_INTS)
                .filter(edge -> edges[edge * EDGE_INTS + EDGE_INTS - 1] == isSource)
                .map(edge -> edges[edge * EDGE_INTS + field])
                .toArray();
    }
}
