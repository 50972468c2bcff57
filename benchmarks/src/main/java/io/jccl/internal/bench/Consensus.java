package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.util.Arrays;

/** Shares the values that the benchmark bases its decisions on, so that all ranks decide alike. */
record Consensus(Communicator world) {
    long[] share(long value) {
        long[] byRank = new long[world.size()];
        world.allGather(Span.of(new long[] {value}), Span.of(byRank));
        return byRank;
    }

    long max(long value) {
        return Arrays.stream(share(value)).max().orElseThrow();
    }

    long sum(long value) {
        return Arrays.stream(share(value)).sum();
    }

    boolean any(boolean value) {
        return max(value ? 1 : 0) == 1;
    }
}
