package io.jccl.internal.bench;

import static io.jccl.internal.schedule.Collective.named;
import static java.util.Objects.requireNonNull;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.tuning.Fabric;
import io.jccl.internal.tuning.WireLimit;
import java.util.Arrays;

/** The least time that the network allows a row. Where blocks may differ, the busiest link is found from their counts. */
record CaseLimit(Fabric fabric, Topology topology) {
    /** For so many calls at once, which share one delay. NaN for the tests that are no collective. */
    double nanos(BenchCase row, int calls) {
        double nanosPerElement = (double) calls * row.type().byteSize() / fabric.bytesPerNano();
        return switch (row.collective()) {
            case SEND_RECV, PING_PONG -> Double.NaN;
            case ALL_GATHER_V, REDUCE_SCATTER_V -> {
                long least = Arrays.stream(countsByHost(row, 0)).min().orElseThrow();
                yield fabric.delayNanos() + nanosPerElement * (double) (row.wholeCount() - least);
            }
            case GATHER, GATHER_V, SCATTER, SCATTER_V -> {
                long atRoot = countsByHost(row, 0)[topology.hostOf(row.root())];
                yield fabric.delayNanos() + nanosPerElement * (double) (row.wholeCount() - atRoot);
            }
            case ALL_TO_ALL_V -> fabric.delayNanos() + nanosPerElement * (double) mostLeavingAHost(row);
            default ->
                WireLimit.nanos(
                        fabric, requireNonNull(named(row.collective().name())), topology, calls * row.sizeBytes());
        };
    }

    private long mostLeavingAHost(BenchCase row) {
        long[] leaving = new long[topology.hosts()];
        for (int rank = 0; rank < row.ranks(); rank++) {
            int host = topology.hostOf(rank);
            leaving[host] += row.wholeCount() - countsByHost(row, rank)[host];
        }
        return Arrays.stream(leaving).max().orElseThrow();
    }

    private long[] countsByHost(BenchCase row, int owner) {
        long[] blocks = row.blockCounts(owner);
        long[] counts = new long[topology.hosts()];
        for (int rank = 0; rank < blocks.length; rank++) {
            counts[topology.hostOf(rank)] += blocks[rank];
        }
        return counts;
    }
}
