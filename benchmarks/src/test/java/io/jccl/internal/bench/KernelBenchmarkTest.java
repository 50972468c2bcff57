package io.jccl.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.api.Config;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class KernelBenchmarkTest {
    @Test
    void eachTypeAndOpThatGoTogetherGetsOneCheckedRow() {
        RunSettings settings =
                Runs.parse("kernels -d half,int32 -o sum,xor -n 1 --batches 1").settings();
        StringWriter text = new StringWriter();
        Jccl.runInThreads(
                2,
                Config.defaults().with("timeout", "60s"),
                world -> assertThat(new KernelBenchmark(world, settings)
                                .run(Report.Environment.of(2, null), new PrintWriter(text), null))
                        .isTrue());
        Runs.Output output = new Runs.Output(text.toString(), true);
        assertThat(output.column(0)).containsExactly("half", "int32", "int32");
        assertThat(output.column(1)).containsExactly("sum", "sum", "xor");
        assertThat(output.column(4).getFirst()).isEqualTo("N/A");
        assertThat(output.column(6)).containsOnly("0");
    }

    @Test
    void aRateFarBelowTheCopysIsFlagged() {
        assertThat(KernelBenchmark.isPlainSlow(ElementType.FLOAT, BenchOp.SUM, 4, 100))
                .isTrue();
        assertThat(KernelBenchmark.isPlainSlow(ElementType.FLOAT, BenchOp.SUM, 30, 100))
                .isFalse();
        assertThat(KernelBenchmark.isPlainSlow(ElementType.BFLOAT16, BenchOp.SUM, 4, 100))
                .isFalse();
        assertThat(KernelBenchmark.isVectorSlow(ElementType.BFLOAT16, 1, 100)).isTrue();
    }
}
