package io.jccl.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.cli.HeapLimits.Demand;
import io.jccl.internal.cli.HeapLimits.Pool;
import io.jccl.internal.cli.HeapLimits.Rank;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeapLimitsTest {
    private static final long GIB = 1L << 30;
    private static final Pool HOST = new Pool("a", "host", 64 * GIB);

    @Test
    void fourDefaultHeapsOverdrawAHost() {
        assertThat(demand(3, _ -> new Rank(16 * GIB, List.of(HOST))).problemAndCure())
                .isNull();
        assertThat(demand(4, _ -> new Rank(16 * GIB, List.of(HOST))).problemAndCure())
                .contains("-Xmx12288m");
        assertThat(demand(4, _ -> new Rank(12 * GIB, List.of(HOST))).problemAndCure())
                .isNull();
    }

    @Test
    void aContainersLimitCountsForTheRanksInIt() {
        Demand shared = demand(8, _ -> new Rank(2 * GIB, List.of(HOST, new Pool("box", "container", 8 * GIB))));
        assertThat(shared.finding()).isEqualTo("8 rank(s) may take 16384 MiB of the container's 8192 MiB");
        assertThat(shared.problemAndCure()).contains("-Xmx768m");
        assertThat(demand(8, rank -> new Rank(GIB, List.of(HOST, new Pool("pod" + rank, "container", 4 * GIB))))
                        .problemAndCure())
                .isNull();
    }

    private static Demand demand(int ranks, IntFunction<Rank> ofRank) {
        return HeapLimits.tightest(
                ofRank.apply(0), IntStream.range(0, ranks).mapToObj(ofRank).toList());
    }
}
