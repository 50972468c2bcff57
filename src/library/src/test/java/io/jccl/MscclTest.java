package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Plan;
import io.jccl.api.PlanException;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Algorithms in MSCCL's XML. */
class MscclTest {
    private static final Path PAIR = Path.of("src/test/resources/msccl/pair.xml");

    @Test
    void itRunsInAndOutOfPlaceWithinItsSizes() {
        Plan plan = Plan.load(PAIR);
        Jobs.run(2, world -> {
            int[] data = {1 + world.rank(), 10};
            int[] sums = new int[2];
            world.execute(plan, Span.of(data), Span.of(sums));
            assertThat(sums).containsExactly(3, 20);
            world.execute(plan, Span.of(data), Span.of(data));
            assertThat(data).containsExactly(3, 20);
            Span tooLong = Span.of(new int[2048]);
            assertThatThrownBy(() -> world.execute(plan, tooLong, tooLong)).hasMessageContaining("4096 bytes");
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <step s="0" type="s" .*        | ''                | deadlock | waits for
            <step s="2" type="r" .*        | ''                | wrong    | output chunk
            (?<=type="r" .{0,40})dstoff="1" | dstoff="0"       | wrong    | output chunk
            srcoff="1"                     | srcoff="2"        | invalid  | line 5
            depid="-1" deps="-1"           | depid="0" deps="2" | deadlock | line 5
            <algo                          | <!DOCTYPE algo><algo | invalid | DOCTYPE
            </algo>                        | ''                | invalid  | not XML
            """)
    void aBrokenFileGetsItsVerdict(String pattern, String other, String verdict, String detail, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(
                folder.resolve("broken.xml"), Files.readString(PAIR).replaceFirst(pattern, other));
        assertThatThrownBy(() -> Plan.load(file))
                .isInstanceOf(PlanException.class)
                .hasMessageContainingAll(verdict + ":", detail);
    }
}
