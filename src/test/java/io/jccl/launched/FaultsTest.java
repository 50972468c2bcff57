package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.jccl.support.Installs;
import io.jccl.support.Mpirun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures with real processes. Each launch has a deadline far below the ten minutes that its sleepers would take. */
@Tag("slow")
class FaultsTest {
    private static Mpirun ranks(int ranks) {
        return Mpirun.ranks(ranks).quickStart();
    }

    /** With recovery on, the launcher ends no rank of its own accord, and always exits with 0. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEscapingExceptionEndsTheJob(boolean recovers) throws Exception {
        Mpirun.Outcome outcome = (recovers ? ranks(3).flags("--enable-recovery") : ranks(3)).run(Faults.class, "throw");
        assertThat(recovers || outcome.status() != 0).isTrue();
        assertThat(outcome.output()).contains("IOException: rank 0 gives up", "Faults.main");
    }

    @Test
    void anEarlyExitIsNamedAndEndsTheJob() throws Exception {
        Mpirun.Outcome outcome = ranks(2).run(Faults.class, "exit");
        assertThat(outcome.status()).isEqualTo(3);
        assertThat(outcome.output())
                .contains(
                        "caught AbortedException: rank 0 exited without finishing its side of the receive from rank 0 with tag 0");
    }

    @Test
    void ranksMayAllExitWithoutClosing() throws Exception {
        ranks(2).run(Faults.class, "exit together").assertSucceeded();
    }

    @ParameterizedTest
    @CsvSource({"SHARED_MEMORY,on", "SHARED_MEMORY,off", "TCP,off", "UCX,off"})
    void aProgramThatCatchesAMismatchExitsCleanly(Mpirun.Fabric fabric, String shm) throws Exception {
        Mpirun.Outcome outcome = ranks(3).over(fabric)
                .env("JCCL_SHM", shm)
                .run(Faults.class, "caught")
                .assertSucceeded();
        assertThat(outcome.lines("caught MismatchException"))
                .hasSize(3)
                .allMatch(
                        line -> line.contains(
                                "collective 2: rank 0 called allReduce(1000000 INT8, SUM); ranks 1, 2 called allReduce(2000000 INT8, SUM)"));
    }

    @Test
    void aLateRankIsWaitedForWithLittleCpu() throws Exception {
        String cpu = ranks(2).run(Faults.class, "late")
                .assertSucceeded()
                .lines("cpu ")
                .getFirst();
        assertThat(Long.parseLong(cpu.substring(4)))
                .as("milliseconds of CPU in two seconds")
                .isLessThan(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void whatWasSentIsDeliveredAfterItsSenderHasLeft(String shm) throws Exception {
        assertThat(ranks(2).env("JCCL_SHM", shm)
                        .run(Faults.class, "buffered")
                        .assertSucceeded()
                        .output())
                .contains("got 42 and 42");
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void theJvmSurvivesLostMemoryInterruptsAndAnEarlyClose(String shm) throws Exception {
        assertThat(ranks(2).env("JCCL_SHM", shm)
                        .run(Faults.class, "memory")
                        .assertSucceeded()
                        .lines("survived"))
                .hasSize(2);
    }

    @Test
    void anyThreadMayInitCallAndClose() throws Exception {
        assertThat(ranks(2).flags("--bind-to", "core:overload-allowed")
                        .run(Faults.class, "threads")
                        .assertSucceeded()
                        .lines("sum 2"))
                .hasSize(2);
    }

    @Test
    void aStoppedRankIsNamed() throws Exception {
        Mpirun.Running job = ranks(3).env("JCCL_TIMEOUT", "5s").start(Faults.class, "loop");
        long victim = awaitLooping(job, 3).get(2);
        try {
            signal("STOP", victim);
            job.awaitOutput(output -> output.contains("caught"));
        } finally {
            signal("KILL", victim);
        }
        assertThat(job.finish().lines("caught").getFirst())
                .contains("StallException", "allReduce(1048576 INT32, SUM); not heard from: rank 2");
    }

    @ParameterizedTest
    @CsvSource({"64m,no room", "16m,too small"})
    void aSmallDevShmWarnsAndAKilledRankLeavesNothing(String size, String warning) throws Exception {
        Installs.assumeNamespaces();
        String script = "mount -t tmpfs -o size=" + size
                + " none /dev/shm && { \"$@\"; status=$?; echo \"left: $(ls /dev/shm | grep -c jccl)\"; exit $status; }";
        Mpirun.Running job = ranks(4).over(Mpirun.Fabric.TCP)
                .under("unshare", "-m", "sh", "-c", script, "sh")
                .start(Faults.class, "loop");
        List<Long> pids = awaitLooping(job, 4);
        signal("KILL", pids.get(1));
        Mpirun.Outcome outcome = job.finish();
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.output()).contains(warning, "left: 0").doesNotContain("SIGBUS");
        assertThat(outcome.lines("jccl: warning")).hasSizeLessThanOrEqualTo(4);
        for (long pid : pids) {
            ProcessHandle.of(pid)
                    .map(ProcessHandle::onExit)
                    .ifPresent(exit -> exit.orTimeout(30, TimeUnit.SECONDS).join());
        }
    }

    @Test
    void aRankThatFillsItsHeapSaysSo() throws Exception {
        Mpirun.Outcome outcome = ranks(2).java("-Xmx32m").run(FullHeap.class, "escapes");
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.output()).contains("OutOfMemoryError").doesNotContain("await requests");
    }

    @Test
    void aProgramCanOutliveAFullHeap(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("plan.json"), "{\"gpus\":[" + "{},".repeat(1_900_000) + "{}]}");
        Mpirun.Outcome outcome = ranks(2).java("-Xmx48m")
                .run(FullHeap.class, "caught", file.toString())
                .assertSucceeded();
        assertThat(outcome.lines("future")).hasSize(1);
        assertThat(outcome.lines("survived 2")).hasSize(2);
    }

    @Test
    void aJobThatIsEndedLeavesATraceOfWhatHungAndBlamesNobody(@TempDir Path folder) throws Exception {
        Path trace = folder.resolve("trace.json");
        Mpirun.Running job = ranks(2).env("JCCL_TRACE", trace.toString()).start(Faults.class, "hang");
        job.awaitOutput(
                _ -> trace.toFile().exists() && contentOf(trace.toFile()).contains("pending: "));
        job.process().destroy();
        assertThat(job.finish().output()).doesNotContain("await requests", "warning");
        assertThat(new com.fasterxml.jackson.databind.ObjectMapper()
                        .readTree(trace.toFile())
                        .findValuesAsText("name"))
                .contains("barrier", "pending: collective 2, allReduce(5 INT32, SUM)");
    }

    private static List<Long> awaitLooping(Mpirun.Running job, int ranks) throws Exception {
        String output =
                job.awaitOutput(text -> text.lines().filter("looping"::equals).count() == ranks);
        return output.lines()
                .filter(line -> line.startsWith("pid "))
                .sorted()
                .map(line -> Long.valueOf(line.substring(6)))
                .toList();
    }

    private static void signal(String name, long pid) throws Exception {
        Mpirun.ranks(1).exec(List.of("sh", "-c", "kill -" + name + " " + pid)).finish();
    }
}
