package io.jccl.internal.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plays the library by hand, rightly and wrongly. */
class ResultCheckerTest {
    private static final int COUNT = 10_000;
    private static final long SEED = 7;

    @ParameterizedTest
    @EnumSource
    void countsEachWrongElementOnce(ElementType type) {
        Operands receiver = filled(TimedCollective.SEND_RECV, type, BenchOp.NONE, 0, SEED);
        MemorySegment result = receiver.recv().segment();
        result.copyFrom(filled(TimedCollective.SEND_RECV, type, BenchOp.NONE, 1, SEED)
                .send()
                .segment());
        assertThat(wrong(receiver)).isZero();

        for (long offset : new long[] {0, 5000L * type.byteSize(), result.byteSize() - 1}) {
            result.set(JAVA_BYTE, offset, (byte) (result.get(JAVA_BYTE, offset) ^ 1));
        }
        assertThat(wrong(receiver)).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void catchesACallThatDidNothingOrLeftARankOut(BenchOp op) {
        Operands operands = filled(TimedCollective.ALL_REDUCE, ElementType.INT8, op, 0, SEED);
        assertThat(wrong(operands)).isGreaterThan(COUNT / 2);

        operands.recv().segment().copyFrom(operands.send().segment());
        assertThat(wrong(operands)).isGreaterThan(COUNT / 3);
    }

    @Test
    void catchesAStaleResult() {
        Operands receiver = filled(TimedCollective.SEND_RECV, ElementType.FLOAT, BenchOp.NONE, 0, SEED);
        Span earlier = filled(TimedCollective.SEND_RECV, ElementType.FLOAT, BenchOp.NONE, 1, SEED - 1)
                .send();
        receiver.recv().segment().copyFrom(earlier.segment());
        assertThat(wrong(receiver)).isEqualTo(COUNT);
    }

    @Test
    void catchesAMisplacedChunk() {
        Operands receiver = filled(TimedCollective.SEND_RECV, ElementType.FLOAT, BenchOp.NONE, 0, SEED);
        Span sent = filled(TimedCollective.SEND_RECV, ElementType.FLOAT, BenchOp.NONE, 1, SEED)
                .send();
        receiver.recv().segment().copyFrom(sent.segment());
        receiver.recv().slice(4096, 4096).segment().copyFrom(sent.slice(0, 4096).segment());
        assertThat(wrong(receiver)).isEqualTo(4096);
    }

    private static Operands filled(TimedCollective collective, ElementType type, BenchOp op, int rank, long seed) {
        Operands operands = Operands.of(
                new BenchCase(collective, type, op, BenchCase.NO_ROOT, 2, COUNT),
                rank,
                false,
                Buffers.HEAP.allocate(null, Arena.global(), type, COUNT),
                Buffers.HEAP.allocate(null, Arena.global(), type, COUNT));
        new ResultChecker(operands, seed).fill();
        return operands;
    }

    private static long wrong(Operands operands) {
        return new ResultChecker(operands, SEED).countWrong(operands.recv());
    }
}
