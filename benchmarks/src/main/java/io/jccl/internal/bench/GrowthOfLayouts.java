package io.jccl.internal.bench;

import io.jccl.api.ByteLayout;
import io.jccl.api.Communicator;
import io.jccl.api.Span;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The loads of {@link Growth} that are data with gaps. Each makes its layout anew, as package {@code mpi} does for a datatype. */
final class GrowthOfLayouts {
    private static final int ROWS = 16;

    /** Each block lies in a cell of so many ints. */
    private static final int CELL = 8;

    /** A prime, by which blocks are dealt to their cells out of order. */
    private static final long SHUFFLE = 1_000_000_007;

    private GrowthOfLayouts() {}

    /** An int, a gap and a long. */
    static boolean paddedStructs(Communicator pair, int count) {
        ByteLayout struct = ByteLayout.of(new long[] {0, Long.BYTES}, new ByteLayout[] {ints(1), ints(2)});
        return broadcast(
                pair, 4 * count, all -> all.select(0, struct.repeated(count, 4 * Integer.BYTES)), i -> i % 4 != 1);
    }

    static boolean columns(Communicator pair, int count) {
        ByteLayout column = ints(1).repeated(ROWS, (long) count * Integer.BYTES);
        return broadcast(pair, ROWS * count, all -> all.select(0, column.repeated(count, Integer.BYTES)), _ -> true);
    }

    static boolean concatenatedColumns(Communicator pair, int count) {
        return broadcast(
                pair,
                ROWS * count,
                all -> Span.concat(IntStream.range(0, count)
                        .mapToObj(column -> all.strided(column, ROWS, 1, count))
                        .toList()),
                _ -> true);
    }

    /** Blocks of one to four ints. */
    static boolean scatteredBlocks(Communicator pair, int count) {
        long[] offsetsBytes = new long[count];
        ByteLayout[] blocks = new ByteLayout[count];
        for (int i = 0; i < count; i++) {
            int cell = (int) (i * SHUFFLE % count);
            offsetsBytes[i] = (long) cell * CELL * Integer.BYTES;
            blocks[i] = ints(1 + cell % 4);
        }
        ByteLayout layout = ByteLayout.of(offsetsBytes, blocks);
        return broadcast(pair, CELL * count, all -> all.select(0, layout), i -> i % CELL <= i / CELL % 4);
    }

    private static ByteLayout ints(int count) {
        return ByteLayout.run((long) count * Integer.BYTES);
    }

    /** Rank 0 has the numbers from 1, and rank 1 must get just those at the indexes that are named. */
    private static boolean broadcast(Communicator pair, int length, UnaryOperator<Span> cut, IntPredicate named) {
        int[] values = pair.rank() == 0 ? IntStream.rangeClosed(1, length).toArray() : new int[length];
        pair.broadcast(cut.apply(Span.of(values)), 0);
        return pair.rank() == 0 || IntStream.range(0, length).allMatch(i -> values[i] == (named.test(i) ? i + 1 : 0));
    }
}
