package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** HotSpot says nothing of a hint whose method has been renamed. */
class InliningHintsTest {
    @Test
    void everyHintNamesAMethod() throws IOException, ClassNotFoundException {
        List<String> hints = Files.readAllLines(Path.of("mpirun-scripts/lib/inlining.txt")).stream()
                .filter(line -> line.startsWith("dontinline "))
                .toList();
        assertThat(hints).isNotEmpty();
        for (String hint : hints) {
            String[] words = hint.split(" |\\*?::", -1);
            Class<?> owner = Class.forName(words[1], false, getClass().getClassLoader());
            assertThat(Stream.of(owner.getDeclaredMethods()).map(Method::getName))
                    .as(hint)
                    .anyMatch(name -> name.matches(words[2].replace("*", ".*")));
        }
    }
}
