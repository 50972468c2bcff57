package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatsTest {
    @Test
    void medianIgnoresOrderAndOutliers() {
        assertThat(Stats.median(DoubleStream.of(900, 1, 2))).isEqualTo(2);
        assertThat(Stats.median(DoubleStream.of(900, 1, 2, 3))).isEqualTo(2.5);
    }

    @Test
    void aLossCancelsAnEqualGain() {
        assertThat(Stats.geometricMean(DoubleStream.of(0.25, 4, 8))).isCloseTo(2, within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({"10,10,20,0", "10,10,10,1", "10,40,45,0.5", "10,10,25,0", "10,10,9,1"})
    void fractionHiddenIsOfTheShorterActivity(double first, double second, double together, double hidden) {
        assertThat(Stats.fractionHidden(first, second, together)).isEqualTo(hidden);
    }

    @ParameterizedTest
    @CsvSource({"0,2", "1,4", "2,1", "3,9"})
    void averagesHaveNcclTestsNumbers(int number, double expected) {
        assertThat(Average.numbered(number).of(new long[] {2, 9, 1})).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"ALL_REDUCE,1.5", "ALL_GATHER,0.75", "ALL_TO_ALL,0.75", "SCATTER,0.75", "BROADCAST,1", "SEND_RECV,1"})
    void busFactorsAtFourRanks(TimedCollective collective, double factor) {
        assertThat(collective.busFactor(4)).isEqualTo(factor);
    }
}
