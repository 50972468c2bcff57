package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom a failure blames, and going on without them. Here a lost rank only sleeps; {@code RecoveryTest} kills real ones. */
@Timeout(60)
class ShrinkTest {
    private static final Config SHORT_TIMEOUT = Config.defaults().with("timeout", "1s");

    private static int[] blamedBy(Runnable call) {
        return catchThrowableOfType(JcclException.class, call::run).ranks();
    }

    private static int[] allBut(int ranks, int lost) {
        return IntStream.range(0, ranks).filter(rank -> rank != lost).toArray();
    }

    @ParameterizedTest
    @CsvSource({"4, 0, true", "4, 2, false", "20, 7, true"})
    void aTimeoutBlamesTheRankThatAllAreWaitingFor(int ranks, int lost, boolean collective) {
        CountDownLatch done = new CountDownLatch(ranks - 1);
        Jobs.run(ranks, _ -> Config.defaults().with("timeout", ranks > 4 ? "4s" : "1s"), world -> {
            world.barrier();
            if (world.rank() == lost) {
                done.await();
                // The others did enter the first barrier, so it can end before their reports are read.
                assertThat(blamedBy(() -> IntStream.range(0, 2).forEach(_ -> world.barrier())))
                        .containsExactly(lost);
                for (int attempt = 0; attempt < 3; attempt++) {
                    assertThatThrownBy(() -> world.subset(lost))
                            .isInstanceOf(MismatchException.class)
                            .hasMessageContaining("has gone on");
                }
                return;
            }
            try {
                // In the ring, only one rank waits for the lost one itself.
                assertThat(blamedBy(
                                collective
                                        ? world::barrier
                                        : () -> world.recv(Span.of(new int[1]), (world.rank() + 1) % ranks, 0)))
                        .containsExactly(lost);
                try (Communicator rest = world.subset(allBut(ranks, lost))) {
                    assertThat(rest.allGather(world.rank()))
                            .containsExactly(IntStream.of(allBut(ranks, lost))
                                    .asLongStream()
                                    .toArray());
                }
                world.close();
            } finally {
                done.countDown();
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"3, true", "3, false", "20, true", "20, false"})
    void aRankThatAbortsOrLeavesIsBlamedAndLeftOut(int ranks, boolean aborts) {
        Jobs.run(ranks, world -> {
            if (world.rank() == 1) {
                if (aborts) {
                    world.abort("it has had enough");
                    assertThat(blamedBy(world::barrier)).containsExactly(1);
                }
                return;
            }
            assertThat(blamedBy(world::barrier)).containsExactly(1);
            try (Communicator rest = world.subset(allBut(ranks, 1))) {
                assertThat(rest.allReduce(1, ReduceOp.SUM)).isEqualTo(ranks - 1);
            }
        });
    }

    @Test
    void twoHalvesCannotBothGoOnButMayTryAgain() {
        Jobs.run(4, world -> {
            assertThat(blamedBy(() -> world.allReduce(Span.of(new int[1 + world.rank() % 2]), ReduceOp.SUM)))
                    .isEmpty();
            int first = world.rank() / 2 * 2;
            assertThatThrownBy(() -> world.subset(first, first + 1))
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContainingAll("[0, 1]", "[2, 3]");
            try (Communicator all = world.subset(3, 2, 1, 0)) {
                assertThat(all.allGather(world.rank())).containsExactly(3, 2, 1, 0);
            }
        });
    }

    @Test
    void aRankThatIsLostDuringRecoveryIsBlamedInTurn() {
        CountDownLatch done = new CountDownLatch(2);
        Jobs.run(4, _ -> SHORT_TIMEOUT, world -> {
            if (world.rank() == 3) {
                world.abort("first");
                return;
            }
            assertThat(blamedBy(world::barrier)).containsExactly(3);
            if (world.rank() == 2) {
                done.await();
                return;
            }
            try {
                assertThat(blamedBy(() -> world.subset(0, 1, 2))).containsExactly(2);
                try (Communicator rest = world.subset(0, 1)) {
                    assertThat(rest.allReduce(1, ReduceOp.SUM)).isEqualTo(2);
                }
            } finally {
                done.countDown();
            }
        });
    }

    @Test
    void survivorsThatKnowOfDifferentLossesAllLearnOfTheSecond() {
        CountDownLatch done = new CountDownLatch(2);
        Jobs.run(4, _ -> SHORT_TIMEOUT, world -> {
            if (world.rank() == 3) {
                world.abort("first");
                return;
            }
            assertThat(blamedBy(world::barrier)).containsExactly(3);
            if (world.rank() == 2) {
                done.await();
                return;
            }
            try {
                int[] named = world.rank() == 0 ? new int[] {0, 1, 2} : new int[] {0, 1};
                assertThat(blamedBy(() -> world.subset(named))).containsExactly(2);
                try (Communicator rest = world.subset(0, 1)) {
                    assertThat(rest.allReduce(1, ReduceOp.SUM)).isEqualTo(2);
                }
            } finally {
                done.countDown();
            }
        });
    }

    @Test
    void aSubsetThatBeganBeforeTheNewsMeetsThoseThatBeganAfter() {
        Jobs.run(3, world -> {
            if (world.rank() == 2) {
                Thread.sleep(200);
                world.abort("late");
                return;
            } else if (world.rank() == 1) {
                assertThat(blamedBy(() -> world.recv(Span.of(new int[1]), 2, 0)))
                        .containsExactly(2);
            }
            try (Communicator rest = world.subset(0, 1)) {
                assertThat(rest.allReduce(1, ReduceOp.SUM)).isEqualTo(2);
            }
        });
    }

    @Test
    void aDistantRankThatClosesInsteadIsBlamedWithNoTimeout() {
        Jobs.run(20, world -> {
            if (world.rank() == 1) {
                world.abort("first");
                return;
            }
            assertThat(blamedBy(world::barrier)).containsExactly(1);
            if (world.rank() != 7) {
                assertThat(blamedBy(() -> world.subset(allBut(20, 1)))).containsExactly(7);
            }
        });
    }
}
