package io.jccl.internal.bench;

import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Grid;
import io.jccl.api.Span;
import io.jccl.array.Redistribution;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.IntStream;

/** The two transposes of a 3-D FFT of 256³ doubles: from pencils along z to pencils along y, and on to those along x. */
final class TransposePattern {
    private static final long SIDE = 256;

    private TransposePattern() {}

    static Workload fft(Communicator world, Arena arena) {
        List<Box> alongZ = pencils(world, 0, 0, 1);
        List<Box> alongY = pencils(world, 0, 1, 0);
        List<Box> alongX = pencils(world, 1, 0, 0);
        int rank = world.rank();
        Span z = Workload.memory(arena, DataType.FLOAT64, alongZ.get(rank).count());
        Span y = Workload.memory(arena, DataType.FLOAT64, alongY.get(rank).count());
        Span x = Workload.memory(arena, DataType.FLOAT64, alongX.get(rank).count());
        Redistribution first = Redistribution.of(world, alongZ.get(rank), alongY.get(rank));
        Redistribution second = Redistribution.of(world, alongY.get(rank), alongX.get(rank));
        return new Workload(
                () -> {
                    first.run(z, y);
                    second.run(y, x);
                },
                peer -> {
                    Runnable toY = peer.allToAllW(z, alongZ, y, alongY);
                    Runnable toX = peer.allToAllW(y, alongY, x, alongX);
                    return () -> {
                        toY.run();
                        toX.run();
                    };
                },
                value -> {
                    // The other two are cleared, so that the check cannot pass on what an earlier iteration left.
                    y.segment().fill((byte) 0);
                    x.segment().fill((byte) 0);
                    number(z, alongZ.get(rank));
                },
                () -> {
                    Span expected = Span.of(new double[(int) x.count()]);
                    number(expected, alongX.get(rank));
                    return x.segment().mismatch(expected.segment()) < 0;
                });
    }

    private static List<Box> pencils(Communicator world, int... dims) {
        Grid grid = Grid.of(world.size(), dims, new boolean[3]);
        return IntStream.range(0, world.size())
                .mapToObj(rank -> grid.box(rank, SIDE, SIDE, SIDE))
                .toList();
    }

    /** Gives each element its index in the whole array, plus one. */
    private static void number(Span span, Box box) {
        long[] from = box.from();
        long[] extent = box.extent();
        long next = 0;
        for (long x = from[0]; x < from[0] + extent[0]; x++) {
            for (long y = from[1]; y < from[1] + extent[1]; y++) {
                for (long z = from[2]; z < from[2] + extent[2]; z++) {
                    span.segment()
                            .setAtIndex(ValueLayout.JAVA_DOUBLE, next++, (double) ((x * SIDE + y) * SIDE + z + 1));
                }
            }
        }
    }
}
