package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Communicator;
import io.jccl.api.Grid;
import io.jccl.api.MismatchException;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.Stencil;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class HaloTest {
    @ParameterizedTest
    @CsvSource({"12,0 0,4 3", "72,0 0,9 8", "16,0 0 0,4 2 2", "30,0 2 0,5 2 3", "7,0 0,7 1", "1,0,1"})
    void openDimsAreChosenEvenlyAndLargerFirst(int ranks, String given, String expected) {
        assertThat(Grid.of(ranks, numbers(given), new boolean[numbers(given).length])
                        .dims())
                .isEqualTo(numbers(expected));
    }

    @Test
    void aGridWrapsOnlyWhereItIsPeriodic() {
        Grid grid = Grid.of(6, new int[] {2, 3}, new boolean[] {false, true});
        assertThat(grid.coordinates(5)).containsExactly(1, 2);
        assertThat(List.of(
                        grid.neighbour(5, 1, 1),
                        grid.neighbour(5, 0, 1),
                        grid.neighbour(5, 0, -1),
                        grid.rank(0, -1),
                        grid.neighbour(5, 1, Integer.MAX_VALUE)))
                .containsExactly(3, Communicator.NO_RANK, 2, 2, 3);
        assertThatThrownBy(() -> Grid.of(6, new int[] {4, 0}, new boolean[2]))
                .hasMessageContaining("cannot hold exactly 6 ranks");
    }

    /** Each own cell holds its index in the whole field, so a ghost must get that of the cell that it stands for. */
    @ParameterizedTest
    @CsvSource({"1,on", "2,on", "4,off", "6,on", "8,on"})
    void ghostsGetTheirNeighboursCellsAndNothingElseChanges(int ranks, String shm) {
        Jccl.runInThreads(ranks, Jobs.DEADLINE.with("shm", shm).with("strict", "on"), world -> {
            Request bystander = world.async().recv(Span.of(new int[1]), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            SplittableRandom common = new SplittableRandom(ranks);
            for (int round = 0; round < 30; round++) {
                boolean[] periodic = new boolean[1 + common.nextInt(3)];
                IntStream.range(0, periodic.length).forEach(axis -> periodic[axis] = common.nextBoolean());
                int width = 1 + common.nextInt(2);
                int[] own =
                        common.ints(periodic.length, width, round == 0 ? 50 : 7).toArray();
                check(
                        world,
                        Grid.of(ranks, new int[periodic.length], periodic),
                        periodic,
                        own,
                        width,
                        Case.pick(List.of(Stencil.values()), common));
            }
            assertThat(bystander.cancel()).isTrue();
        });
    }

    private static void check(
            Communicator world, Grid grid, boolean[] periodic, int[] own, int width, Stencil stencil) {
        int[] shape = IntStream.of(own).map(length -> length + 2 * width).toArray();
        double[] field = new double[IntStream.of(shape).reduce(1, Math::multiplyExact)];
        double[] expected = new double[field.length];
        for (int cell = 0; cell < field.length; cell++) {
            long global = 0;
            int outside = 0;
            boolean pastTheEdge = false;
            for (int axis = shape.length - 1, rest = cell; axis >= 0; rest /= shape[axis--]) {
                int local = rest % shape[axis] - width;
                int length = own[axis] * grid.dims()[axis];
                int place = grid.coordinates(world.rank())[axis] * own[axis] + local;
                outside += local < 0 || local >= own[axis] ? 1 : 0;
                pastTheEdge |= !periodic[axis] && (place < 0 || place >= length);
                global = global * length + Math.floorMod(place, length);
            }
            field[cell] = outside == 0 ? global : -1;
            expected[cell] = pastTheEdge || (outside > 1 && stencil == Stencil.STAR) ? -1 : global;
        }
        try (Prepared halo = world.prepareHalo(grid, Span.of(field), shape, width, stencil)) {
            halo.start().await();
            halo.start().await();
        }
        assertThat(Arrays.mismatch(field, expected))
                .as("%s, %s, %s", grid, Arrays.toString(shape), stencil)
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"1,STAR", "4,BOX", "6,STAR"})
    void trailingAxesAreComponentsWithoutGhosts(int ranks, Stencil stencil) {
        Jobs.run(ranks, world -> {
            Grid grid = Grid.of(ranks, new int[2], new boolean[] {true, false});
            int[] cells = IntStream.range(0, 30).map(i -> 30 * world.rank() + i).toArray();
            int[] vectors =
                    IntStream.range(0, 60).map(i -> 60 * world.rank() + i).toArray();
            world.prepareHalo(grid, Span.of(cells), new int[] {5, 6}, 1, stencil)
                    .start()
                    .await();
            world.prepareHalo(grid, Span.of(vectors), new int[] {5, 6, 1, 2}, 1, stencil)
                    .start()
                    .await();
            assertThat(vectors)
                    .isEqualTo(IntStream.range(0, 60)
                            .map(i -> 2 * cells[i / 2] + i % 2)
                            .toArray());
            assertThatThrownBy(() -> world.prepareHalo(grid, Span.of(cells), new int[] {30}, 1, stencil))
                    .hasMessageContaining("shape has 1 axes");
        });
    }

    @Test
    void facesOfDifferentSizesAreAMismatch() {
        Jobs.run(2, world -> {
            int[] shape = {5, 6 + world.rank()};
            Prepared halo = world.prepareHalo(
                    Grid.of(2, new int[] {2, 1}, new boolean[2]),
                    Span.of(new int[5 * shape[1]]),
                    shape,
                    1,
                    Stencil.STAR);
            assertThatThrownBy(halo.start()::await)
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContainingAll("a halo", "sends 5 elements");
        });
    }

    @Test
    void preparedOperationsStartTogetherOrNotAtAll() {
        Jobs.run(1, world -> {
            int[] data = {1, 0, 0};
            Span all = Span.of(data);
            Prepared copy = world.prepare().allReduce(all.slice(0, 1), all.slice(1, 1), ReduceOp.SUM);
            Prepared both = Prepared.all(copy, world.prepare().recv(all.slice(2, 1), 0, 0));
            assertThatThrownBy(() -> Prepared.all(both, copy)).hasMessageContaining("one operation twice");
            Request request = both.start();
            data[0] = 5;
            assertThatThrownBy(both::start).isInstanceOf(IllegalStateException.class);
            assertThat(request.await(Duration.ofMillis(1))).isFalse();
            assertThat(request.toString())
                    .contains("allReduce(1 INT32, SUM), finished", "the receive from rank 0 with tag 0, pending");
            world.send(all.slice(0, 1), 0, 0);
            assertThat(Request.awaitAny(null, request)).isOne();
            assertThat(data).containsExactly(5, 1, 5);
            both.close();
            assertThatThrownBy(copy::start).hasMessageContaining("closed");
        });
    }

    private static int[] numbers(String text) {
        return Stream.of(text.split(" ", -1)).mapToInt(Integer::parseInt).toArray();
    }

    @Test
    void facesOfOneSizeButTwoShapesAreAMismatch() {
        Jobs.run(2, world -> {
            int[] shape = world.rank() == 0 ? new int[] {3, 6, 8} : new int[] {3, 8, 6};
            Grid grid = Grid.of(2, new int[] {2, 1, 1}, new boolean[3]);
            Prepared halo = world.prepareHalo(grid, Span.of(new int[144]), shape, 1, Stencil.STAR);
            assertThatThrownBy(() -> halo.start().await())
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContainingAll("[3, 6, 8]", "[3, 8, 6]");
        });
    }
}
