package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jccl.internal.connection.shm.HostMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs this module's jcstress tests: briefly under the optimising compiler, or with {@code -Dstress.long} under every compiler. */
@Tag("slow")
class StressTest {
    /** The actors start each state together, and few states exist at once, as some hold shared memory. */
    private static final String COMMON =
            "-v -c 2 -hs 128 -strideSize 1 -strideCount 16 -f 1 -fsm 1 -jvmArgsPrepend --enable-native-access=ALL-UNNAMED";

    private static final String BRIEF = "-iters 1 -time 3000 -sc false -af NONE -jvmArgs -XX:-TieredCompilation";
    private static final String LONG = "-iters 3 -time 1000";

    @Test
    void noForbiddenOutcomeIsSeen() throws IOException, InterruptedException {
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "a race needs two cores");
        assumeTrue(HostMemory.hasRoomFor(4), "/dev/shm is missing or full");
        boolean isLong = Boolean.getBoolean("stress.long");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main"));
        command.addAll(List.of((COMMON + " " + (isLong ? LONG : BRIEF)).split(" ")));
        Path log = Path.of("jcstress.log");
        Process jcstress = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jcstress.waitFor(isLong ? Duration.ofHours(2) : Duration.ofMinutes(5)))
                    .as("jcstress ends; see %s", log.toAbsolutePath())
                    .isTrue();
        } finally {
            jcstress.descendants().forEach(ProcessHandle::destroyForcibly);
            jcstress.destroyForcibly();
        }
        String output = Files.readString(log);
        String results = output.substring(Math.max(0, output.indexOf("RUN RESULTS")));
        assertThat(jcstress.exitValue()).as(results).isZero();
        // jcstress also succeeds when it has found no test to run.
        assertThat(results)
                .containsPattern("\\[OK] .*FifoStress")
                .containsPattern("\\[OK] .*SlotStress")
                .containsPattern("\\[OK] .*DoorbellStress");
    }
}
