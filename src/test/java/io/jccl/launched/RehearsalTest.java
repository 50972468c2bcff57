package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.support.Mpirun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What runs beside {@code MPI_Init} must stay out of {@code getenv}. */
class RehearsalTest {
    /** The C library reads the environment to word each symbol that it does not find. */
    @ParameterizedTest
    @ValueSource(strings = {"mpijar", "ffm"})
    void itLoadsTheEngineAndMissesNoSymbol(String binding, @TempDir Path folder) throws Exception {
        Path log = folder.resolve("jvm.log");
        Mpirun.ranks(1)
                .env("JCCL_BINDING", binding)
                .java("-Xlog:class+load,library:file=" + log + ":tid")
                .run(Endings.class, "sum")
                .assertSucceeded();
        List<String> lines = Files.readAllLines(log);
        String rehearsing = threadThatLoads("io.jccl.internal.engine.Engine", lines);
        assertThat(rehearsing).isNotEqualTo(threadThatLoads("io.jccl.Jccl", lines));
        assertThat(lines.stream().filter(line -> line.contains("Failed to find")))
                .isNotEmpty()
                .noneMatch(line -> line.startsWith(rehearsing));
    }

    private static String threadThatLoads(String name, List<String> lines) {
        String line = lines.stream()
                .filter(candidate -> candidate.contains(" " + name + " source:"))
                .findFirst()
                .orElseThrow();
        return line.substring(0, line.indexOf(']') + 1);
    }
}
