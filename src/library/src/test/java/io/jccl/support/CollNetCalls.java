package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A program for {@code mpirun}: allreduces that CollNet takes, and some that MPI would get wrong. */
public final class CollNetCalls {
    private CollNetCalls() {}

    public static void main(String[] arguments) {
        try (Communicator world = Jccl.init()) {
            check(world);
            try (Communicator reversed = world.split(0, -world.rank())) {
                check(reversed);
            }
            System.out.println("right");
        }
    }

    public static void check(Communicator world) {
        int ranks = world.size();
        for (int count : new int[] {1, 1001, 700_001}) {
            int[] sums = IntStream.range(0, count).map(i -> i + world.rank()).toArray();
            world.allReduce(Span.of(sums), ReduceOp.SUM);
            assertThat(IntStream.range(0, count).allMatch(i -> sums[i] == i * ranks + ranks * (ranks - 1) / 2))
                    .isTrue();

            long[] extremes = new long[count];
            Arrays.fill(extremes, Long.MAX_VALUE - 2L * world.rank());
            world.allReduce(Span.of(extremes), ReduceOp.AVG);
            assertThat(Arrays.stream(extremes).allMatch(mean -> mean == Long.MAX_VALUE - (ranks - 1)))
                    .isTrue();

            double[] means = new SplittableRandom(world.rank()).doubles(count).toArray();
            world.allReduce(Span.of(means), ReduceOp.AVG);
            assertThat(Arrays.stream(means).max().orElseThrow()).isBetween(0.0, 1.0);
            long bits = Arrays.hashCode(means);
            assertThat(world.allReduce(bits, ReduceOp.MIN)).isEqualTo(bits);
        }
        byte[] wrapping = new byte[4096];
        Arrays.fill(wrapping, (byte) 100);
        world.allReduce(Span.of(wrapping), ReduceOp.SUM);
        assertThat(wrapping).containsOnly((byte) (100 * ranks));
        assertThat(world.allReduce(world.rank() == 0 ? Double.NaN : 1.0, ReduceOp.MIN))
                .isNaN();
    }
}
