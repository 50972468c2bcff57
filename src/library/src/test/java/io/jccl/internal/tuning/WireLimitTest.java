package io.jccl.internal.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WireLimitTest {
    private static final Fabric FABRIC = new Fabric(1000, 0.5, 100, 1);

    @ParameterizedTest
    @CsvSource({
        "BARRIER, 0",
        "BROADCAST, 600",
        "REDUCE, 600",
        "SCAN, 600",
        "EXCLUSIVE_SCAN, 600",
        "ALL_REDUCE, 800",
        "ALL_GATHER, 500",
        "REDUCE_SCATTER, 500",
        "GATHER, 300",
        "SCATTER, 300",
        "ALL_TO_ALL, 900"
    })
    void isOneDelayPlusTheBusiestLinksBytes(Collective collective, double linkBytes) {
        Topology uneven = Topology.of(List.of("a", "b", "c", "a", "c", "a"));

        assertThat(WireLimit.nanos(FABRIC, collective, uneven, 600)).isCloseTo(1000 + 2 * linkBytes, within(1e-6));
    }

    @Test
    void oneHostHasNoLimit() {
        assertThat(WireLimit.nanos(FABRIC, Collective.BROADCAST, Topology.oneHost(4), 600))
                .isNaN();
    }
}
