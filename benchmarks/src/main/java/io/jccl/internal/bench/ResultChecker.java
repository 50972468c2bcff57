package io.jccl.internal.bench;

import io.jccl.api.Span;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;

/**
 * Writes a call's inputs and counts the wrong elements of its result. Inputs are whole numbers, small enough that sums
 * and products are exact in any order. They repeat with a prime period, which no chunk or block size shares, so that
 * large buffers are filled and compared in bulk.
 */
final class ResultChecker {
    private static final int PERIOD = 4093;
    private static final byte POISON = (byte) 0xa5;

    /** Three times this fits in 7 bits, the fewest that any type has. */
    private static final int MAX_FACTOR = 42;

    private final Operands operands;
    private final BenchCase row;
    private final ElementType type;
    private final long seed;

    /** @param seed the same on every rank, and new for every check, so that a stale result cannot pass */
    ResultChecker(Operands operands, long seed) {
        this.operands = operands;
        this.row = operands.row();
        this.type = row.type();
        this.seed = seed;
    }

    void fill() {
        operands.recv().segment().fill(POISON); // first, since in place the inputs lie here too
        MemorySegment send = operands.send().segment();
        MemorySegment period = period(operands.send().count(), index -> input(operands.rank(), index), 1);
        for (long offsetBytes = 0; offsetBytes < send.byteSize(); offsetBytes += period.byteSize()) {
            MemorySegment.copy(
                    period, 0, send, offsetBytes, Math.min(period.byteSize(), send.byteSize() - offsetBytes));
        }
    }

    long countWrong(Span result) {
        long wrong = 0;
        for (Expected part : row.collective().expected.apply(operands)) {
            int divisor = row.op() == BenchOp.AVG ? part.lastRank() - part.firstRank() + 1 : 1;
            MemorySegment period = period(part.count(), index -> reduced(part, index), divisor);
            for (long offset = 0; offset < part.count(); offset += PERIOD) {
                Span piece = result.slice(part.recvOffset() + offset, Math.min(PERIOD, part.count() - offset));
                wrong += countDifferent(piece.segment(), period);
            }
        }
        return wrong;
    }

    private long countDifferent(MemorySegment actual, MemorySegment expected) {
        long different = 0;
        long endBytes = actual.byteSize();
        for (long fromBytes = 0; ; different++) {
            long sameBytes = MemorySegment.mismatch(actual, fromBytes, endBytes, expected, fromBytes, endBytes);
            if (sameBytes < 0) {
                return different;
            }
            fromBytes += (sameBytes / type.byteSize() + 1) * type.byteSize();
        }
    }

    /** The first period of a sequence of {@code count} elements. */
    private MemorySegment period(long count, IntToLongFunction value, int divisor) {
        int length = (int) Math.min(count, PERIOD);
        MemorySegment period = MemorySegment.ofArray(new long[length]).asSlice(0, (long) length * type.byteSize());
        for (int index = 0; index < length; index++) {
            type.store(period, index, value.applyAsLong(index), divisor);
        }
        return period;
    }

    private long reduced(Expected part, int index) {
        int sendIndex = (int) ((part.sendOffset() + index) % PERIOD);
        long value = input(part.firstRank(), sendIndex);
        for (int rank = part.firstRank() + 1; rank <= part.lastRank(); rank++) {
            value = row.op().combine(type, value, input(rank, sendIndex));
        }
        return value;
    }

    private long input(int rank, int index) {
        long random = random(rank, index);
        long magnitude = switch (row.op()) {
            case SUM, AVG -> addend(rank, index, random >>> 1);
            case PROD -> factor(rank, index, random >>> 1);
            default -> random >>> (Long.SIZE - type.exactBits);
        };
        return type.isUnsigned() || (random & 1) == 0 ? magnitude : -magnitude;
    }

    /** Never overflows, since Open MPI's narrow sums saturate. With very many ranks, only some add to an element. */
    private long addend(int rank, int index, long random) {
        long maxSum = (1L << Math.min(type.exactBits, 62)) - 1;
        long maxAddend = maxSum >= row.ranks() ? maxSum / row.ranks() : turn(rank, index) < maxSum ? 1 : 0;
        return random % (maxAddend + 1);
    }

    /** Two ranks scale each element, and the others at most change its sign. */
    private long factor(int rank, int index, long random) {
        return switch (turn(rank, index)) {
            case 0 -> 1 + random % MAX_FACTOR;
            case 1 -> 3;
            default -> 1;
        };
    }

    /** Numbers the ranks from one that differs by element. */
    private int turn(int rank, int index) {
        return (rank + index) % row.ranks();
    }

    private long random(int rank, int index) {
        long bits = (seed * row.ranks() + rank) * PERIOD + index + 1;
        for (int round = 0; round < 3; round++) {
            bits *= 0x9e3779b97f4a7c15L;
            bits ^= bits >>> 29;
        }
        return bits;
    }
}
