package io.jccl.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.jccl.Jccl;
import io.jccl.api.AbortedException;
import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.Grid;
import io.jccl.api.JcclException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
@Tag("slow")
class RedistributionTest {
    /** Among 4 ranks, these make one clique, two cliques, and none. */
    enum Move {
        TRANSPOSE,
        PENCILS,
        SHIFT;

        Box from(int rank, long side) {
            return this == PENCILS ? split(rank, side, 2, 2, 1) : split(rank, side, 4, 1, 1);
        }

        Box to(int rank, long side) {
            return switch (this) {
                case TRANSPOSE -> split(rank, side, 1, 4, 1);
                case PENCILS -> split(rank, side, 2, 1, 2);
                case SHIFT -> from((rank + 1) % 4, side);
            };
        }

        Redistribution on(Communicator world, long side) {
            return Redistribution.of(world, from(world.rank(), side), to(world.rank(), side));
        }

        private static Box split(int rank, long side, int... dims) {
            return Grid.of(4, dims, new boolean[3]).box(rank, side, side, side);
        }
    }

    @ParameterizedTest
    @CsvSource({"1,on", "2,on", "3,off", "4,on", "6,off", "7,on"})
    void randomBoxesGetWhatASerialCopyGives(int ranks, String shm) {
        Jccl.runInThreads(ranks, Jobs.DEADLINE.with("shm", shm).with("strict", "on"), world -> {
            Request bystander = world.async().recv(Span.of(new int[1]), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            Random common = new Random(ranks);
            Random own = new Random(100L * ranks + world.rank());
            for (int round = 0; round < 30; round++) {
                long[] shape = round == 0
                        ? new long[] {300, 200}
                        : common.longs(common.nextInt(ranks == 1 ? 0 : 1, 5), 1, 9)
                                .toArray();
                Box from = tiles(shape, ranks, common).get(world.rank());
                Box to = common.nextBoolean() ? tiles(shape, ranks, common).get(world.rank()) : anyBox(shape, own);
                try (Redistribution move = Redistribution.of(world, from, to)) {
                    for (int call = 0; call < 3; call++) {
                        check(move, from, to, DataType.values()[common.nextInt(DataType.values().length)], own);
                    }
                }
            }
            assertThat(bystander.cancel()).isTrue();
        });
    }

    @ParameterizedTest
    @EnumSource
    void manyStartsMayBeUnderWay(Move move) {
        Jobs.run(4, world -> {
            Box to = move.to(world.rank(), 40);
            List<Span> results = new ArrayList<>();
            List<Request> requests = new ArrayList<>();
            try (Redistribution redistribution = move.on(world, 40)) {
                for (int salt = 0; salt < 12; salt++) {
                    results.add(Span.of(new long[(int) to.count()]));
                    requests.add(redistribution.start(
                            oracle(move.from(world.rank(), 40), DataType.INT64, salt), results.getLast()));
                }
                assertThat(Request.awaitAny(requests)).isNotNegative();
                Request.awaitAll(requests);
            }
            for (int salt = 0; salt < 12; salt++) {
                assertHolds(results.get(salt), oracle(to, DataType.INT64, salt));
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aRunAllocatesNextToNothing(Move move) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Jobs.run(4, world -> {
            double[] send = new double[64 * 64 * 16];
            double[] recv = new double[send.length];
            try (Redistribution redistribution = move.on(world, 64)) {
                long leastBytes = Long.MAX_VALUE;
                for (int call = 0; call < 10; call++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    redistribution.run(Span.of(send), Span.of(recv));
                    leastBytes = Math.min(leastBytes, threads.getCurrentThreadAllocatedBytes() - before);
                }
                assertThat(leastBytes).isLessThan(4096);
            }
        });
    }

    @Test
    void aRankDoesNotWaitForThoseThatItSharesNothingWith() {
        Jobs.run(4, world -> {
            try (Redistribution pencils = Move.PENCILS.on(world, 4)) {
                if (world.rank() >= 2) {
                    world.barrier();
                }
                pencils.run(Span.of(new int[16]), Span.of(new int[16]));
                if (world.rank() < 2) {
                    world.barrier();
                }
            }
        });
    }

    @Test
    void badBoxesFailOnEveryRank() {
        Jobs.run(3, world -> {
            Box mine = line(9, 3L * world.rank(), 3);
            boolean bad = world.rank() == 1;
            refused(world, bad ? null : mine, mine, "on rank 1, from is null");
            refused(world, mine, bad ? line(8, 0, 1) : mine, "on rank 1, to has the shape [8]");
            refused(world, mine, line(8, 0, 1), "on rank 0, to has the shape [8]");
            refused(world, bad ? Box.of(new long[2], new long[2], new long[2]) : mine, mine, "on rank 1, from has");
            refused(world, bad ? line(9, 3, 4) : mine, mine, "overlaps rank 2's");
            refused(world, bad ? line(9, 3, 2) : mine, mine, "no rank's from holds its element [5]");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Tiling.checkTiles(world, bad ? line(9, 4, 2) : mine, "box"))
                    .withMessageContaining("none holds [3]");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aBadSpanOnOneRankReachesEveryRank(Move move) {
        Jobs.run(4, world -> {
            Span send = Span.of(new int[16]);
            Span readOnly = Span.of(MemorySegment.ofArray(new int[16]).asReadOnly(), DataType.INT32);
            for (Span bad : new Span[] {null, Span.of(new int[15]), Span.of(new long[16]), send, readOnly}) {
                for (boolean blocks : new boolean[] {true, false}) {
                    Span recv = world.rank() == 1 ? bad : Span.of(new int[16]);
                    try (Redistribution redistribution = move.on(world, 4)) {
                        assertThatThrownBy(() -> repeat(redistribution, send, recv, blocks))
                                .isInstanceOf(
                                        world.rank() == 1 ? IllegalArgumentException.class : AbortedException.class)
                                .hasMessageContainingAll("on rank 1, ", "recv");
                        world.barrier();
                    }
                }
            }
            assertThat(world.allReduce(1, ReduceOp.SUM)).isEqualTo(4);
        });
    }

    @ParameterizedTest
    @EnumSource
    void ranksThatDisagreeOnTheTypeAllFail(Move move) {
        Jobs.run(4, world -> {
            Span both = world.rank() == 1 ? Span.of(new byte[32]) : Span.of(new int[32]);
            try (Redistribution redistribution = move.on(world, 4)) {
                assertThatThrownBy(() -> repeat(redistribution, both.slice(0, 16), both.slice(16, 16), true))
                        .isInstanceOf(JcclException.class);
                world.barrier();
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"INT8,true", "INT8,false", "UINT32,true", "UINT32,false", "FLOAT32,false"})
    void theFirstCallThatGetsAnotherTypeFails(DataType sent, boolean blocks) {
        Jobs.run(3, world -> {
            int rank = world.rank();
            DataType type = rank == 0 ? sent : DataType.INT32;
            Span both = Span.of(new long[8]).as(type);
            // Rank 0 gives to ranks 1 and 2, and gets nothing.
            Box from = line(4, 0, rank == 0 ? 4 : 0);
            Box to = rank == 0 ? line(4, 0, 0) : line(4, 0, 4);
            Redistribution spread = Redistribution.of(world, from, to);
            Throwable thrown = catchThrowable(() -> {
                Span send = both.slice(0, from.count());
                Span recv = both.slice(4, to.count());
                if (blocks) {
                    spread.run(send, recv);
                } else {
                    spread.start(send, recv).await();
                }
            });
            if (rank > 0) {
                assertThat(thrown).hasMessageContainingAll("takes INT32", "holds " + sent);
            }
            world.barrier();
            var _ = catchThrowable(spread::close);
        });
    }

    @Test
    void aClosedOneIsRefused() {
        Jobs.run(1, world -> {
            Redistribution copy = Redistribution.of(world, line(1, 0, 1), line(1, 0, 1));
            copy.close();
            copy.close();
            assertThatThrownBy(() -> copy.run(Span.of(new int[1]), Span.of(new int[1])))
                    .isInstanceOf(IllegalStateException.class);
        });
    }

    /** Ends only by throwing. */
    private static void repeat(Redistribution redistribution, Span send, Span recv, boolean blocks) {
        while (true) {
            if (blocks) {
                redistribution.run(send, recv);
            } else {
                redistribution.start(send, recv).await();
            }
        }
    }

    private static void refused(Communicator world, Box from, Box to, String words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Redistribution.of(world, from, to))
                .withMessageContaining(words);
    }

    private static Box line(long length, long from, long extent) {
        return Box.of(new long[] {length}, new long[] {from}, new long[] {extent});
    }

    private static void check(Redistribution move, Box from, Box to, DataType type, Random random) {
        boolean blocks = random.nextBoolean();
        try (Arena confined = Arena.ofConfined()) {
            Arena arena = blocks ? confined : Arena.ofAuto();
            Span send = anySpan(from.count(), type, arena, random);
            Span recv = anySpan(to.count(), type, arena, random);
            for (int salt = 0; salt < 2; salt++) {
                oracle(from, type, salt).copyTo(send);
                if (blocks) {
                    move.run(send, recv);
                } else {
                    move.start(send, recv).await();
                }
                assertHolds(recv, oracle(to, type, salt));
            }
        }
    }

    private static void assertHolds(Span actual, Span expected) {
        Span copy = Span.of(new byte[(int) actual.count() * actual.type().byteSize()])
                .as(actual.type());
        actual.copyTo(copy);
        assertThat(copy.segment().mismatch(expected.segment())).isEqualTo(-1);
    }

    private static Span anySpan(long count, DataType type, Arena arena, Random random) {
        int bytes = 2 * (int) count * type.byteSize();
        Span memory =
                Span.of(random.nextBoolean() ? arena.allocate(bytes) : MemorySegment.ofArray(new byte[bytes]), type);
        return switch (random.nextInt(4)) {
            case 0 -> memory.strided(0, count, 1, 2);
            case 1 -> Span.concat(memory.slice(count, count / 2), memory.slice(0, count - count / 2));
            case 2 -> memory.slice(0, count).byteSwapped();
            default -> memory.slice(count, count);
        };
    }

    /** A box's part of an array whose bytes depend on their place in the whole. */
    private static Span oracle(Box box, DataType type, int salt) {
        long[] shape = box.shape();
        long[] from = box.from();
        long[] extent = box.extent();
        byte[] bytes = new byte[(int) box.count() * type.byteSize()];
        for (int i = 0; i < bytes.length; i++) {
            long global = i % type.byteSize();
            long rest = i / type.byteSize();
            long stride = type.byteSize();
            for (int axis = shape.length - 1; axis >= 0; axis--) {
                global += (from[axis] + rest % extent[axis]) * stride;
                rest /= extent[axis];
                stride *= shape[axis];
            }
            bytes[i] = (byte) (((global + salt + 1) * 0x9E3779B97F4A7C15L) >>> 56);
        }
        return Span.of(bytes).as(type);
    }

    /** Cuts a random tile in two at a random place, until there is one for each rank. Some are empty. */
    private static List<Box> tiles(long[] shape, int ranks, Random random) {
        List<Box> tiles = new ArrayList<>(List.of(Box.of(shape, new long[shape.length], shape)));
        while (tiles.size() < ranks) {
            Box tile = tiles.remove(random.nextInt(tiles.size()));
            int axis = random.nextInt(shape.length);
            long[] from = tile.from();
            long[] extent = tile.extent();
            extent[axis] = random.nextLong(extent[axis] + 1);
            tiles.add(Box.of(shape, from, extent));
            from[axis] += extent[axis];
            extent[axis] = tile.extent()[axis] - extent[axis];
            tiles.add(Box.of(shape, from, extent));
        }
        Collections.shuffle(tiles, random);
        return tiles;
    }

    private static Box anyBox(long[] shape, Random random) {
        long[] from = new long[shape.length];
        long[] extent = new long[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            extent[axis] = random.longs(2, 0, shape[axis] + 1).max().orElseThrow();
            from[axis] = random.nextLong(shape[axis] - extent[axis] + 1);
        }
        return Box.of(shape, from, extent);
    }
}
