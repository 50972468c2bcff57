package io.jccl.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.jccl.api.AbortedException;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class GhostsTest {
    private static final Blocks TWO_EACH = Blocks.even(4, 2);

    private static Span doubles(int count) {
        return Span.of(new double[count]);
    }

    @Test
    void aBadSetUpFailsOnEveryRankAndNamesTheRank() {
        Jobs.run(3, world -> {
            Blocks even = Blocks.even(9, 3);
            long[] none = {};
            refusedOnRankOne(world, even, new long[] {0, 9}, "wanted[1] is 9");
            refusedOnRankOne(world, even, new long[] {-1}, "wanted[0] is -1");
            refusedOnRankOne(world, even, null, "wanted is null");
            refusedOnRankOne(world, null, none, "owners is null");
            refusedOnRankOne(world, Blocks.even(9, 2), none, "owners has 2 blocks");
            refusedOnRankOne(world, Blocks.even(10, 3), none, "owners gives rank 0 4 entries");
            refusedOnRankOne(
                    world, Blocks.at(new int[] {3, 3, 3}, new int[] {0, 6, 2}), none, "owners gives index 2 to both");
        });
    }

    private static void refusedOnRankOne(Communicator world, Blocks owners, long[] wanted, String cause) {
        boolean bad = world.rank() == 1;
        assertThatThrownBy(() -> Ghosts.of(world, bad ? owners : Blocks.even(9, 3), bad ? wanted : new long[0]))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("on rank 1, " + cause);
    }

    @Test
    void badSpansOnOneRankFailItsPeerToo() {
        Span readOnly = Span.of(MemorySegment.ofArray(new double[2]).asReadOnly(), DataType.FLOAT64);
        Span shared = doubles(2);
        ReduceOp onPairs = ReduceOp.of(DataType.FLOAT64, 2, (_, _) -> {});
        failsBoth(false, ghosts -> ghosts.fill(doubles(3), doubles(2)), "owns 2 entries and wants 2");
        failsBoth(false, ghosts -> ghosts.fill(doubles(0), doubles(0)), "owns 2 entries and wants 2");
        failsBoth(false, ghosts -> ghosts.fillAsync(null, doubles(2)), "own is null");
        failsBoth(false, ghosts -> ghosts.fill(doubles(2), Span.of(new long[2])), "ghosts holds INT64");
        failsBoth(false, ghosts -> ghosts.fill(doubles(2), readOnly), "read-only");
        failsBoth(false, ghosts -> ghosts.fill(shared, shared), "own overlaps ghosts");
        failsBoth(true, ghosts -> ghosts.combine(doubles(2), readOnly, ReduceOp.SUM), "read-only");
        failsBoth(true, ghosts -> ghosts.combine(doubles(2), doubles(2), ReduceOp.XOR), "is for integers");
        failsBoth(true, ghosts -> ghosts.combine(doubles(2), doubles(2), onPairs), "records of 2");
    }

    private static void failsBoth(boolean combines, Consumer<Ghosts> badCall, String cause) {
        Jobs.run(2, world -> {
            long other = TWO_EACH.offset(1 - world.rank());
            try (Ghosts ghosts = Ghosts.of(world, TWO_EACH, new long[] {other + 1, other})) {
                assertThatThrownBy(() -> {
                            if (world.rank() == 1) {
                                badCall.accept(ghosts);
                            } else if (combines) {
                                ghosts.combine(doubles(2), doubles(2), ReduceOp.SUM);
                            } else {
                                ghosts.fill(doubles(2), doubles(2));
                            }
                        })
                        .isInstanceOf(world.rank() == 1 ? IllegalArgumentException.class : AbortedException.class)
                        .hasMessageContainingAll("on rank 1", cause);
            }
            world.barrier();
        });
    }

    /** Data flows only to rank 0, so no message would be too long if rank 0's entries are the longer. */
    @Test
    void ranksThatDisagreeOnTheEntriesBothFail() {
        for (int variant = 0; variant < 4; variant++) {
            int odd = variant % 2;
            boolean agreedBefore = variant >= 2;
            Jobs.run(2, world -> {
                long[] wanted = world.rank() == 0 ? new long[] {3} : new long[0];
                try (Ghosts ghosts = Ghosts.of(world, TWO_EACH, wanted)) {
                    if (agreedBefore) {
                        ghosts.fill(doubles(2), doubles(wanted.length));
                        world.barrier();
                    }
                    int k = world.rank() == odd ? 3 : 1;
                    assertThatThrownBy(() -> ghosts.fillAsync(doubles(2 * k), doubles(wanted.length * k))
                                    .await())
                            .isInstanceOf(AbortedException.class)
                            .hasMessageContaining("one type and entry length");
                    world.barrier();
                }
            });
        }
    }

    @Test
    void fillsOfDifferentTypesRunTogetherBesideTheProgramsMessages() {
        Jobs.run(2, world -> {
            int rank = world.rank();
            try (Ghosts ghosts = Ghosts.of(world, TWO_EACH, new long[] {3, 0, 3})) {
                int[] mail = new int[1];
                Request any = world.async().recv(Span.of(mail), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
                byte[] bytes = new byte[3];
                boolean[] flags = new boolean[3];
                Request first = ghosts.fillAsync(Span.of(new byte[] {(byte) (rank + 1), 7}), Span.of(bytes));
                Request second = ghosts.fillAsync(Span.of(new boolean[] {false, rank == 1}), Span.of(flags));
                world.send(Span.of(new int[] {42}), 1 - rank, 0);
                Request.awaitAll(second, any, first);
                assertThat(bytes).containsExactly(7, 1, 7);
                assertThat(flags).containsExactly(true, false, true);
                assertThat(mail).containsExactly(42);
            }
        });
    }

    @Test
    void aHugeArrayCostsNothingAndConfinedMemoryWorks() {
        Blocks far = Blocks.at(new long[] {1, 1}, new long[] {0, 1L << 60});
        Jobs.run(2, world -> {
            Ghosts.of(world, Blocks.even(1L << 60, 2), new long[] {5, (1L << 60) - 1})
                    .close();
            Ghosts ghosts = Ghosts.of(world, far, new long[] {1L << 60, 0});
            try (ghosts;
                    Arena arena = Arena.ofConfined()) {
                Span own = Span.of(arena.allocate(4), DataType.INT32);
                ghosts.combine(Span.of(new int[] {10, 1}), own, ReduceOp.SUM);
                int[] copies = new int[2];
                ghosts.fill(own, Span.of(copies));
                assertThat(copies).containsExactly(20, 2);
            }
            assertThatThrownBy(() -> ghosts.fill(doubles(1), doubles(2))).isInstanceOf(IllegalStateException.class);
        });
    }

    @Test
    void callsAllocateLittleEvenWithNewSpansAndUnorderedIndices() {
        int entries = 100_000;
        int calls = 10;
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Jobs.run(3, world -> {
            long[] wanted =
                    new Random(world.rank()).longs(entries, 0, 3L * entries).toArray();
            double[] own = new double[entries];
            double[] copies = new double[entries];
            try (Ghosts ghosts = Ghosts.of(world, Blocks.even(3L * entries, 3), wanted)) {
                long bytes = 0;
                for (int call = -calls; call < calls; call++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    ghosts.fillAsync(Span.of(own), Span.of(copies)).await();
                    ghosts.combine(Span.of(copies), Span.of(own), ReduceOp.SUM);
                    bytes = call < 0 ? 0 : bytes + threads.getCurrentThreadAllocatedBytes() - before;
                }
                assertThat(bytes / calls).isLessThan(entries * Double.BYTES / 8);
            }
        });
    }
}
