package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.CollNetCalls;
import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs over TCP between hosts that {@code mpirun-scripts/on-hosts} makes of network namespaces. */
@Tag("slow")
class HostsTest {
    private static final String ON_HOSTS =
            Mpirun.ROOT.resolve("mpirun-scripts/on-hosts").toString();

    private static Mpirun on(String layout, int ranks) throws IOException, InterruptedException {
        Installs.assumeNamespaces();
        return Mpirun.ranks(ranks).quickStart().under(ON_HOSTS, layout);
    }

    @ParameterizedTest
    @CsvSource({"'2,2', slot, 1, 2222", "'2,2', node, 2, 2222", "'2,1,2', node, 3, 21222"})
    void everyCallIsRightAcrossHosts(String layout, String placement, String seed, String hostSizeOfEachRank)
            throws Exception {
        int ranks = hostSizeOfEachRank.length();
        Mpirun.Outcome outcome = on(layout, ranks)
                .flags("--map-by", placement)
                .run(Hosts.class, seed)
                .assertSucceeded();

        assertThat(outcome.lines("rank "))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, ranks)
                        .mapToObj(rank -> "rank " + rank + " of " + hostSizeOfEachRank.charAt(rank))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"mpijar", "ffm"})
    void collNetIsRightThroughMpi(String binding) throws Exception {
        Mpirun.Outcome outcome = on("2,1,1", 4)
                .env("JCCL_ALGORITHM", "collnet")
                .env("JCCL_BINDING", binding.equals("ffm") ? "ffm" : "auto")
                .run(CollNetCalls.class)
                .assertSucceeded();
        assertThat(outcome.lines("right")).hasSize(4);
    }

    @Test
    void collNetIsRightThroughUcc() throws Exception {
        Mpirun.Outcome outcome = on("2,1,1", 4)
                .env(
                        "JCCL_MPIRUN",
                        Installs.mpi("openmpi5").resolve("bin/mpiexec").toString())
                .env("JCCL_ALGORITHM", "collnet")
                .flags("-x", "UCX_TLS=sm,self,tcp", "-x", "UCX_NET_DEVICES=data")
                .flags("--mca", "coll_ucc_enable", "1", "--mca", "coll_ucc_priority", "100")
                .flags("--mca", "coll_ucc_verbose", "3")
                .run(CollNetCalls.class)
                .assertSucceeded();
        assertThat(outcome.lines("right")).hasSize(4);
        assertThat(outcome.output()).contains("running ucc iallreduce").doesNotContain("running fallback iallreduce");
    }

    @Test
    void aCutLinkIsAStall() throws Exception {
        Mpirun.Outcome outcome = on("1,1", 2).env("JCCL_TIMEOUT", "3s").run(Hosts.class, "cut");

        assertThat(outcome.status()).as(outcome.output()).isEqualTo(Hosts.STALLED);
        assertThat(outcome.lines("caught StallException")).isNotEmpty().allMatch(line -> line.contains("allReduce"));
    }

    @ParameterizedTest
    @CsvSource({"'2,0', true, the layout is", "--cut, host1, only inside a job", "--inside, 2, for on-hosts itself"})
    void wrongUsageExitsWithTwo(String first, String second, String message) throws Exception {
        Mpirun.Outcome outcome =
                Mpirun.ranks(1).exec(List.of(ON_HOSTS, first, second)).finish();

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.output()).contains(message);
    }
}
