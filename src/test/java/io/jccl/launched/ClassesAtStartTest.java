package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.support.Mpirun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A rank's start takes about as long as it loads classes, and a count does not depend on how busy the machine is. */
class ClassesAtStartTest {
    private static final int MAX_OF_LIBRARY = 310;
    private static final int MAX_LAMBDAS_OF_LIBRARY = 15;
    private static final int MAX_IN_ALL = 900;

    @Test
    void initAndTheFirstCallsLoadFewClasses(@TempDir Path folder) throws Exception {
        Mpirun.ranks(2)
                .java("-Xlog:class+load:file=" + folder.resolve("%p.log") + ":none")
                .run(FirstCalls.class)
                .assertSucceeded();
        List<Path> logs;
        try (Stream<Path> files = Files.list(folder)) {
            logs = files.toList();
        }
        assertThat(logs).hasSize(2);
        for (Path log : logs) {
            List<String> loaded = Files.readAllLines(log).stream()
                    .map(line -> line.substring(0, line.indexOf(' ')))
                    .dropWhile(name -> !name.equals(FirstCalls.class.getName()))
                    .takeWhile(name -> !name.equals(FirstCalls.Done.class.getName()))
                    .toList();
            List<String> ofLibrary =
                    loaded.stream().filter(name -> name.startsWith("io.jccl.")).toList();

            assertThat(ofLibrary).contains(Jccl.class.getName()).hasSizeLessThanOrEqualTo(MAX_OF_LIBRARY);
            assertThat(ofLibrary)
                    .filteredOn(name -> name.contains("$$Lambda"))
                    .hasSizeLessThanOrEqualTo(MAX_LAMBDAS_OF_LIBRARY);
            assertThat(loaded)
                    .noneMatch(name -> name.matches(".*(jackson|\\.CostModel|\\.ObjectMethods|util\\.Formatter).*"))
                    .hasSizeLessThanOrEqualTo(MAX_IN_ALL);
        }
    }
}
