package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.jccl.Jccl;
import io.jccl.api.Config;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.tuning.Fabric;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShareTest {
    private static final CaseLimit LIMIT =
            new CaseLimit(new Fabric(1000, 1, 0, 1), Topology.of(List.of("a", "b", "b", "b")));

    private static BenchCase row(TimedCollective collective, int root, long bytes) {
        return new BenchCase(collective, ElementType.INT8, BenchOp.NONE, root, 4, bytes);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"5MB/s,5ms|5e6|5000", "100 Gbit/s, 2 us|12.5e9|2", "8Mbps,.5s|1e6|5e5", "1.5KiB/s,800ns|1536|0.8"})
    void aLinkIsReadAsPeopleTypeIt(String text, double bytesPerSecond, double delayUs) {
        assertThat(Link.parse(text)).isEqualTo(new Link(bytesPerSecond, delayUs));
    }

    @ParameterizedTest
    @ValueSource(strings = {"5MB/s", "5M,5ms", "5MB/s,5", "0MB/s,5ms", "5ms,5MB/s"})
    void aLinkNeedsBothPartsWithUnits(String text) {
        assertThatThrownBy(() -> Link.parse(text))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("5MB/s,5ms");
    }

    /** The blocks have 2, 3, 4 and 5 bytes. */
    @ParameterizedTest
    @CsvSource({
        "ALL_GATHER_V, 0, 12",
        "REDUCE_SCATTER_V, 0, 12",
        "GATHER_V, 0, 12",
        "SCATTER_V, 1, 2",
        "ALL_TO_ALL_V, 0, 12"
    })
    void unevenBlocksCountAsTheyAre(TimedCollective collective, int root, double linkBytes) {
        assertThat(LIMIT.nanos(row(collective, root, 14), 1)).isEqualTo(1000 + linkBytes);
    }

    @ParameterizedTest
    @EnumSource(names = {"ALL_GATHER_V", "REDUCE_SCATTER_V", "GATHER_V", "SCATTER_V", "ALL_TO_ALL_V"})
    void equalBlocksHaveThePlainFormsLimit(TimedCollective collective) {
        TimedCollective plain = TimedCollective.valueOf(collective.name().replace("_V", ""));

        assertThat(LIMIT.nanos(row(collective, 1, 400).withEqualBlocks(), 3))
                .isCloseTo(LIMIT.nanos(row(plain, 1, 400), 3), within(1e-9));
    }

    @ParameterizedTest
    @EnumSource
    void everyCollectiveHasALimit(TimedCollective collective) {
        boolean pointToPoint = collective == TimedCollective.SEND_RECV || collective == TimedCollective.PING_PONG;

        assertThat(Double.isNaN(LIMIT.nanos(row(collective, 0, 400), 1))).isEqualTo(pointToPoint);
    }

    @Test
    void wireRefusesWhatItsRowsCannotShow() {
        assertThatThrownBy(() -> Runs.parse("wire -d all").settings()).hasMessageContaining("one type");
        assertThatThrownBy(() -> Runs.parse("wire --only pingpong").settings()).hasMessageContaining("--only");
    }

    @Test
    void onlyRanksOnOtherMachinesCorrectTheirClocks() {
        Jccl.runInThreads(4, Config.defaults(), world -> {
            long startNanos = System.nanoTime();
            long offsetNanos =
                    CommonClock.synchronize(world, 1 + world.rank() / 2).offsetNanos();

            // The threads have one clock, so an offset is all error, which a round trip bounds.
            assertThat(Math.abs(offsetNanos))
                    .isLessThanOrEqualTo(world.rank() < 2 ? 0 : System.nanoTime() - startNanos);
        });
    }
}
