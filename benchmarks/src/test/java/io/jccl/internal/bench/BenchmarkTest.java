package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.Jccl;
import io.jccl.internal.bench.Runs.Output;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class BenchmarkTest {
    private static final String CHECKED = "# Out of bounds values : 0 OK";

    @ParameterizedTest
    @EnumSource
    void everyCollectivePassesItsCheckInEveryMode(TimedCollective collective) {
        boolean pairs = collective == TimedCollective.PING_PONG;
        for (String flags : List.of("", "--mode async --buffers heap", "--mode prepared", pairs ? "-a 1" : "-m 3")) {
            Output output = Runs.briefly(pairs ? 4 : 3, collective + " --sizes 0,8,70K -r all " + flags);
            assertThat(output.text()).contains(CHECKED);
            assertThat(output.column(8)).containsOnly("0");
            assertThat(output.passed()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"allreduce,offheap", "exclusive_scan,heap"})
    void everyTypeAndOpPassesItsCheck(String collective, String buffers) {
        Output output = Runs.briefly(4, collective + " --sizes 1K -d all -o all --buffers " + buffers);
        assertThat(output.text()).contains(CHECKED);
        assertThat(output.rows()).hasSize(8 * 8 + 4 * 5);
    }

    @Test
    void printsNcclTestsColumnsOnce() {
        Output output = Runs.briefly(2, "all_gather -b 1K -e 2K");
        assertThat(output.text().replaceAll(" +", " "))
                .containsOnlyOnce("# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n")
                .contains("# out-of-place in-place\n", "# Avg bus bandwidth");
        assertThat(output.rows()).hasSize(2);
        assertThat(String.join(" ", output.rows().getFirst()))
                .matches("1024 128 float none -1( [0-9.]+ [0-9.]+ [0-9.]+ 0){2}");
    }

    @Test
    void doesNotCallUncheckedDataRight() {
        Output output = Runs.briefly(2, "reduce --sizes 8 -c 0 -r 1");
        assertThat(output.rows().getFirst())
                .startsWith("8", "2", "float", "sum", "1")
                .endsWith("N/A");
        assertThat(output.text()).doesNotContain("OK");
    }

    @Test
    void comparesOnlyWhereMpiHasAnEquivalent() {
        Output output =
                Runs.briefly(2, "allreduce --sizes 8 -o sum,avg --compare", world -> new StandInMpi(world, false));
        assertThat(String.join(" ", output.rows().getFirst().subList(13, 19))).matches("([0-9.]+ [0-9.]+ 0 ?){2}");
        assertThat(output.rows().getLast().subList(13, 19)).containsOnly("N/A");
        assertThat(output.text())
                .contains("out-of-place : geometric mean", "in-place : geometric mean")
                .containsOnlyOnce("# N/A for MPI: no avg");
    }

    @Test
    void failsWhenMpisResultIsWrong() {
        Output output = Runs.briefly(2, "allreduce --sizes 40 --compare", world -> new StandInMpi(world, true));
        assertThat(output.text()).contains(CHECKED, "# MPI's wrong values   : 40 FAILED");
        assertThat(output.passed()).isFalse();
    }

    @Test
    void overlapReportsFractions() {
        Output output = Runs.briefly(2, "overlap --sizes 64K --compare", world -> new StandInMpi(world, false));
        assertThat(String.join(" ", output.rows().getFirst()))
                .matches("65536 16384 float sum -1( [0-9.]+ 0( [0-9.]+ [0-9.]+ (0\\...|1\\.00)){2}){2}");
        assertThat(output.text()).contains(CHECKED, "# Avg fraction hidden");
    }

    @Test
    void ranksAgreeOnWarmUpAndCalibration() {
        assertThat(Runs.run(2, "broadcast --sizes 1K", _ -> null).text()).contains(CHECKED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reduce -r 3                      | valid: 0 to 2, all
            pingpong                         | even number
            allreduce -o xor                 | integer type
            allreduce -b 16G --buffers heap  | --buffers offheap
            allreduce -J /no/such/folder/a   | there is no folder /no/such/folder
            allreduce -J .                   | not a regular file
            """)
    void refusesWhatTheJobCannotDo(String arguments, String message) {
        Options options = Runs.parse(arguments);
        Jccl.runInThreads(3, world -> {
            var refusal = assertThatThrownBy(
                            () -> new Benchmark(world, options.settings(), null).run(null, options.reportFile))
                    .isInstanceOf(UsageException.class);
            if (world.rank() == 0) {
                refusal.hasMessageContaining(message);
            }
        });
    }
}
