package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    private final StringWriter printed = new StringWriter();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bench                           | valid: allreduce, allgather
            bench allreduse                 | pingpong, overlap
            bench allreduce -d flaot        | bfloat16, float, double, all
            bench allreduce -o mean         | valid: sum, prod, min, max, avg
            bench allreduce --buffers gpu   | valid: offheap, heap
            bench overlap --mode blocking   | valid: async, prepared
            bench allreduce -a 4            | 3 (the slowest rank's)
            bench allreduce -n 0            | 1 or more
            bench allreduce -n many         | 'many'
            bench reduce -r -2              | a rank, all
            bench all_reduce_perf -g 8      | needs GPUs
            bench all_reduce_perf -G 1      | --mode prepared
            bench osu_allreduce -d cuda     | needs GPUs
            bench osu_allreduce -m          | Missing required parameter
            bench kernels --sizes 8         | it takes -d, -o
            explain allreducev              | allgatherv
            explain allreduce -d flaot      | bfloat16, float
            tune -o file --sizes 8,2G       | up to 1G
            bench allreduce -b 2K -e 1K     | is above -e
            bench allreduce -i 0            | never grow
            bench allreduce -i 1            | a larger -i
            bench allreduce --sizes 8 -b 8  | one or the others
            bench pingpong -m 2             | -m must be 1
            bench allreduce --compar        | --compare
            bnech                           | jccl bench
            """)
    void aMistakeGetsAdviceAndStatusTwo(String arguments, String advice) {
        assertThat(execute("0", arguments)).isEqualTo(2);
        assertThat(printed.toString()).contains(advice).doesNotContain("Exception");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bench allreduse", "bench allreduce --compar", "bench --help"})
    void otherRanksLeaveTheTalkingToRankZero(String arguments) {
        assertThat(execute("1", arguments)).isZero();
        assertThat(printed.toString()).isEmpty();
    }

    @Test
    void helpListsTestsAndFlags() {
        assertThat(execute("0", "bench --help")).isZero();
        assertThat(printed.toString()).contains("reducescatterv", "--warmup_iters");
    }

    private int execute(String rank, String arguments) {
        PrintWriter writer = new PrintWriter(printed);
        return Main.commandLine(Map.of("OMPI_COMM_WORLD_RANK", rank))
                .setOut(writer)
                .setErr(writer)
                .execute(arguments.split(" "));
    }
}
