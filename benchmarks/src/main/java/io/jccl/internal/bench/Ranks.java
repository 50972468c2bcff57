package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.util.Arrays;

/** The benchmark's own traffic. Every decision rests on values shared here, so all ranks take the same one. */
record Ranks(Communicator world) {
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
