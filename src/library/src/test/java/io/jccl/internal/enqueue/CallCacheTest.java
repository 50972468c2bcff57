package io.jccl.internal.enqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.DataType;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.SizeClass;
import io.jccl.internal.tuning.Tuning;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CallCacheTest {
    private static final Layout LAYOUT = new Layout(Topology.oneHost(4), true, 1);
    private static final long SUM =
            Signature.of(Collective.ALL_REDUCE, CallOrigin.PLAIN, false, DataType.INT32, Operator.SUM, 0);

    private static CallCache cache(Tuning tuning) {
        return new CallCache(new CallCompiler(LAYOUT, 0, Settings.defaults(), List.of(), tuning));
    }

    @Test
    void everySizeLiesInItsClass() {
        assertThat(LongStream.range(0, 30).map(SizeClass::roundUp).distinct())
                .containsExactly(0L, 1L, 2L, 3L, 4L, 6L, 8L, 12L, 16L, 24L, 32L);
        for (long size = 1; size < 5000; size++) {
            long least = SizeClass.roundDown(size);
            assertThat(List.of(SizeClass.roundUp(least), SizeClass.roundUp(least - 1)))
                    .containsExactly(SizeClass.roundUp(size), least - 1);
        }
    }

    @Test
    void aThousandCountsNeedTwentyCompilations() {
        CallCache cache = cache(Tuning.NONE);
        assertThat(IntStream.rangeClosed(1, 1000)
                        .mapToObj(count -> cache.compiled(SUM, count, true, Operator.SUM))
                        .distinct())
                .hasSize(20);
    }

    @Test
    void aTuningFileMayDrawItsLineInsideAClass() {
        CallCache cache = cache(Tuning.of(
                LAYOUT,
                Map.of(
                        Collective.ALL_REDUCE,
                        List.of(new Tuning.Rule(4000, "ring", 0, 0), new Tuning.Rule(Long.MAX_VALUE, "tree", 0, 0)))));
        assertThat(IntStream.of(1000, 1001, 800, 1024, 1000)
                        .mapToObj(count -> cache.compiled(SUM, count, true, Operator.SUM).algorithm))
                .containsExactly("ring", "tree", "ring", "tree", "ring");
    }
}
