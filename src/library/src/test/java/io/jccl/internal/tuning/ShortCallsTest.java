package io.jccl.internal.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.settings.Settings;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShortCallsTest {
    @ParameterizedTest
    @EnumSource(Collective.class)
    void theTableChoosesAsTheCostModelDoes(Collective collective) {
        int compared = 0;
        for (int ranks = 1; ranks <= 512; ranks += 1 + ranks / 70 * 9) {
            Topology host = Topology.oneHost(ranks);
            for (Layout layout : List.of(
                    new Layout(host, true, 1),
                    new Layout(host, false, 1),
                    new Layout(host, true, 1.5),
                    new Layout(host, false, 8))) {
                compared += compare(collective, layout);
            }
        }
        assertThat(compared).isGreaterThan(100);
    }

    private static int compare(Collective collective, Layout layout) {
        AlgorithmSelector selector = new AlgorithmSelector(layout, Settings.defaults(), Tuning.NONE);
        int compared = 0;
        for (Order order : collective.reduces() ? List.of(Order.values()) : List.of(Order.ANY)) {
            for (long bytes = 0; bytes <= 8192; bytes = SizeClass.roundUp(bytes + 1)) {
                CallShape shape = new CallShape(collective, bytes, 0, 1, order, false, true, false, 0, false);
                if (selector.isShort(shape)) {
                    Choice cheapest = selector.candidates(shape).stream()
                            .min(Comparator.comparingDouble(AlgorithmSelector.Candidate::score))
                            .orElseThrow()
                            .choice();
                    assertThat(selector.choose(shape))
                            .as("%s on %d ranks, %s", shape, layout.topology().ranks(), layout)
                            .isEqualTo(cheapest);
                    compared++;
                }
            }
        }
        return compared;
    }
}
