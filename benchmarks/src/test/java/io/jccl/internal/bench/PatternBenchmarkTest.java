package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.support.Jobs;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class PatternBenchmarkTest {
    private static boolean run(Communicator world, String arguments, java.io.Writer out) {
        Options options = Runs.parse(arguments + " -n 1 -w 0 --batches 1");
        return new PatternBenchmark(world, options.settings(), null)
                .run(options.patterns(), Report.Environment.of(world.size(), null), new PrintWriter(out), null);
    }

    @Test
    void everyPatternHasARowAndPassesItsCheck() {
        java.io.StringWriter out = new java.io.StringWriter();
        Jobs.run(3, world -> assertThat(run(world, "patterns", out)).isTrue());
        assertThat(new Runs.Output(out.toString(), true).column(0))
                .containsExactlyElementsOf(
                        Stream.of(Pattern.values()).map(Pattern::toString).toList());
    }

    @Test
    void everyPatternCanBeChosenByItsName() {
        for (Pattern pattern : Pattern.values()) {
            assertThat(Runs.parse("patterns --only " + pattern).patterns()).containsExactly(pattern);
        }
    }

    @Test
    void anExchangesMessagesGrowWithTheLogarithm() {
        assertThat(GridPatterns.messagesInAnExchange(64)).isLessThan(2 * GridPatterns.messagesInAnExchange(8));
    }

    @Test
    void everyGrowthHasARowAndPassesItsCheck() {
        java.io.StringWriter out = new java.io.StringWriter();
        Options options = Runs.parse("growth -n 2 --batches 1");
        Jobs.run(
                3,
                world -> assertThat(new GrowthBenchmark(world, options.settings())
                                .run(
                                        options.growths(),
                                        Report.Environment.of(world.size(), null),
                                        new PrintWriter(out),
                                        null))
                        .isTrue());
        assertThat(new Runs.Output(out.toString(), true).column(0))
                .containsExactlyElementsOf(
                        Stream.of(Growth.values()).map(Growth::toString).toList());
    }

    @Test
    void aPatternThatWasNotRunFailsItsCheck() {
        Jobs.run(2, world -> {
            for (Pattern pattern : java.util.EnumSet.complementOf(java.util.EnumSet.of(Pattern.BARRIER))) {
                Workload workload = pattern.on(world, Arena.ofAuto());
                workload.fill().accept(world.rank() + 1);
                assertThat(world.allReduce(workload.isRight().getAsBoolean(), ReduceOp.AND))
                        .as("%s", pattern)
                        .isFalse();
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "patterns --only hallo,many-async",
        "patterns -e 1M,their own sizes",
        "allreduce --only halo,bench patterns"
    })
    void wrongUsageNamesTheCure(String arguments, String cure) {
        assertThatThrownBy(() -> Runs.parse(arguments).settings())
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(cure);
    }
}
