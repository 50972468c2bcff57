package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.jccl.internal.tuning.Tuning;
import io.jccl.internal.tuning.TuningFile;
import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code on-hosts --link}, and the commands that know of the network. */
@Tag("slow")
class ModelNetworkTest {
    private static final String ON_HOSTS =
            Mpirun.ROOT.resolve("mpirun-scripts/on-hosts").toString();

    @TempDir
    Path folder;

    @Test
    void benchChecksItsResultsAcrossTheSwitchAndKnowsTheLink() throws Exception {
        Installs.assumeNamespaces();
        Path file = folder.resolve("report.json");
        Mpirun.ranks(2)
                .under(ON_HOSTS, "--link", "80 Mbit/s, 1ms", "1,1")
                .jccl("bench", "broadcast", "--sizes", "100000", "-J", file.toString())
                .assertSucceeded();

        JsonNode row = new ObjectMapper().readTree(file.toFile()).at("/rows/0");
        assertThat(row.at("/out_of_place/wrong").asLong(-1)).isZero();
        assertThat(row.at("/isolated/limit_us").asDouble()).isEqualTo(11_000);
        // However busy the machine is, no call beats the limit unless its traffic has gone round the switch.
        assertThat(row.at("/isolated/share").asDouble()).isPositive().isLessThan(1);
    }

    @Test
    void aMeasuredNetworkServesAnotherLayout() throws Exception {
        Installs.assumeNamespaces();
        Path file = folder.resolve("network.json");
        Mpirun.ranks(3)
                .under(ON_HOSTS, "2,1")
                .jccl("tune", "--network", "-o", file.toString())
                .assertSucceeded();

        Tuning tuning = TuningFile.read(file);
        assertThat(tuning.fabric()).isNotNull();
        assertThat(tuning.rules()).isEmpty();
        assertThat(Mpirun.ranks(2)
                        .under(ON_HOSTS, "1,1")
                        .env("JCCL_TUNING", file.toString())
                        .jccl("bench", "wire", "--only", "barrier", "-w", "1")
                        .assertSucceeded()
                        .output())
                .contains("links of", "barrier")
                .doesNotContain("another layout");
    }

    @Test
    void theSwitchEndsWithTheJob() throws Exception {
        Installs.assumeNamespaces();
        String listSiblings =
                "for pid in $(cat /proc/$PPID/task/$PPID/children); do echo $(cat /proc/$pid/comm) $pid; done";
        List<String> switches = Mpirun.ranks(1)
                .exec(List.of(ON_HOSTS, "--link", "1,1", "sh", "-c", listSiblings))
                .finish()
                .assertSucceeded()
                .lines("switch ");

        assertThat(switches).hasSize(1);
        assertThat(ProcessHandle.of(Long.parseLong(switches.getFirst().split(" ", -1)[1])))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--link 5MB/s 1,1 true|2|a rate and a delay",
                "--link 5,5 1,1 true|2|with a unit",
                "--link=5MB/s,5 1,1 true|2|the link's delay is '5'",
                "--link 100Gbit/s,5ms 1,1 true|2|10kB/s to 1GB/s",
                "--link 5MB/s,2us 1,1 true|2|100us to 1s",
                "1,1 --link true|2|before the layout",
                "--link 1,1 true|1|no C compiler"
            })
    void aRefusalNamesItsCause(String arguments, int status, String message) throws Exception {
        Mpirun.Outcome outcome = Mpirun.ranks(1)
                .env("CC", "missing-cc")
                .exec(Stream.concat(Stream.of(ON_HOSTS), Stream.of(arguments.split(" ")))
                        .toList())
                .finish();

        assertThat(outcome.status()).as(outcome.output()).isEqualTo(status);
        assertThat(outcome.output()).contains(message);
    }
}
