package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
    @Test
    void otherSuitesCommandLinesRun() {
        RunSettings nccl = Runs.parse("all_reduce_perf -b 8 -e 128M -f 2 -g 1 -t 1 -z 1 -N 1 -G 0 -T 60 -r -1 -d bf16")
                .settings();
        assertThat(nccl.sizesBytes()).hasSize(25);
        assertThat(nccl.types()).containsExactly(ElementType.BFLOAT16);

        var bench = new picocli.CommandLine(new BenchCommand())
                .parseArgs("osu_bcast -m 4:1048576 -i1000 --warmup=200 -f".split(" "));
        assertThat(java.util.stream.Stream.of("-b", "-e", "-n", "-w")
                        .map(flag -> bench.matchedOption(flag).stringValues().getFirst()))
                .containsExactly("4", "1048576", "1000", "200");

        Options slip = Runs.parse("allreduce -i 1000");
        assertThat(slip.doubt(slip.settings()).orElseThrow()).contains("use -n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            osu_allreduce -z --compare -M 9 -z90,99 -f -c | -e        | 1M
            osu_allreduce -f --compare                    | --compare | true
            osu_allreduce -m 16: -T mpi_int               | -d        | int
            osu_allreduce -m 2K --minbytes=64             | -b        | 64
            osu_allreduce -i 5 -n7                        | -n        | 7
            osu_allreduce -i 5 -i 6                       | -n        | 6
            osu_ialltoall --sizes=8,1K                    | --mode    | async
            osu_reduce -r -1 -l                           | -r        | -1
            """)
    void osusFlagsMixWithOurs(String arguments, String flag, String value) {
        Object parsed = new picocli.CommandLine(new BenchCommand())
                .parseArgs(arguments.split(" "))
                .matchedOption(flag)
                .getValue();
        assertThat(parsed).hasToString(value);
    }

    @ParameterizedTest
    @CsvSource({
        "0,0",
        "8,8",
        "8B,8",
        "8k,8192",
        "8KB,8192",
        "8KiB,8192",
        "1.5M,1572864",
        "3g,3221225472",
        "8.,8",
        "2. k,2048",
        ".5K,512",
        "1T,1099511627776"
    })
    void readsEverySpelling(String text, long bytes) {
        assertThat(Sizes.parseBytes("-b", text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "K", "-8", "8X", "8iB", "1e3", "1.2.3", "99999999999999999999G"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> Sizes.parseBytes("-b", text))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("-b", "1.5M");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -b8 -e 64                     | [8, 16, 32, 64]
            --minbytes=8 -e 100 -f 3      | [8, 24, 72]
            -b 8 -e 30 -i 10              | [8, 18, 28]
            -b 8 -e 32 -i 1 -f 2          | [8, 16, 32]
            -b 1M -e 2M -f 1              | [1048576, 2097152]
            -b 0 -e 4                     | [0, 1, 2, 4]
            -b 1G                         | [1073741824]
            -e 4                          | [4]
            -b 512G -e 1024G -f 999999999 | [549755813888]
            --sizes 1K,8                  | [1024, 8]
            """)
    void stepsAsNcclTestsDoes(String flags, String sizes) {
        assertThat(Runs.parse("allreduce " + flags).settings().sizesBytes()).hasToString(sizes);
    }

    @Test
    void roundsToWholeBlocksButNeverToNothing() {
        assertThat(Runs.briefly(3, "alltoall --sizes 0,4,8,100").column(0)).containsExactly("0", "12", "96");
    }
}
