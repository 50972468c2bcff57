package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.api.AbortedException;
import io.jccl.api.Blocks;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.StallException;
import io.jccl.support.Jobs;
import io.jccl.support.Serial;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every rank must hear of a mistake, by name, with no timeout set. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class MistakesTest {
    private static Span ints(int count) {
        return Span.of(new int[count]);
    }

    /** Rank 0 makes one call and the others another. A rank that only sent learns of it in the barrier. */
    private static Arguments mistake(String expected, Consumer<Communicator> first, Consumer<Communicator> others) {
        return Arguments.of(expected, first, others);
    }

    static Stream<Arguments> mismatches() {
        Consumer<Communicator> sum = world -> world.allReduce(ints(8), ReduceOp.SUM);
        return Stream.of(
                mistake(
                        "rank 0 called allReduce(4 INT32, SUM); ranks 1, 2, 3 called allReduce(8 INT32, SUM)",
                        world -> world.allReduce(ints(4), ReduceOp.SUM),
                        sum),
                mistake("allReduce(0 INT32", world -> world.allReduce(ints(0), ReduceOp.SUM), sum),
                mistake("allReduce(256000 INT32", world -> world.allReduce(ints(256_000), ReduceOp.SUM), sum),
                mistake("8 FLOAT32", world -> world.allReduce(Span.of(new float[8]), ReduceOp.SUM), sum),
                mistake("MAX", world -> world.allReduce(ints(8), ReduceOp.MAX), sum),
                mistake("a custom op on records of 2", world -> world.allReduce(ints(8), Serial.COMPOSE), sum),
                mistake("rank 0 called barrier()", Communicator::barrier, sum),
                mistake("rank 0 called duplicate()", Communicator::duplicate, sum),
                mistake("root 1", world -> world.broadcast(ints(8), 0), world -> world.broadcast(ints(8), 1)),
                mistake("root 3", world -> world.broadcast(ints(8), 3), world -> world.broadcast(ints(8), 0)),
                mistake(
                        "gather(1 INT32 a rank, 4 in all, root 1)",
                        world -> world.gather(ints(1), null, 1),
                        world -> world.gather(ints(1), ints(4), 0)),
                mistake(
                        "rank 0 sends 2 elements to rank 1, which expects 10",
                        world -> world.allToAllV(ints(40), Blocks.packed(10, 2, 10, 10), ints(40), Blocks.even(40, 4)),
                        world -> world.allToAllV(ints(40), Blocks.even(40, 4), ints(40), Blocks.even(40, 4))),
                mistake(
                        "rank 0 has the counts 3, 1, 3, 3",
                        world -> world.allGatherV(ints(3), ints(12), Blocks.packed(3, 1, 3, 3)),
                        world -> world.allGatherV(ints(3), ints(12), Blocks.even(12, 4))));
    }

    @ParameterizedTest
    @MethodSource("mismatches")
    void aMismatchNamesTheCallAndBothSides(
            String expected, Consumer<Communicator> first, Consumer<Communicator> others) {
        for (String shm : List.of("on", "off")) {
            assertMismatch(shm, expected, first, others);
        }
    }

    private static void assertMismatch(
            String shm, String expected, Consumer<Communicator> first, Consumer<Communicator> others) {
        Jccl.runInThreads(4, Config.defaults().with("shm", shm), world -> {
            try (Communicator bystander = world.duplicate()) {
                world.broadcastBytes(new byte[1], 0);
                assertThatThrownBy(() -> {
                            (world.rank() == 0 ? first : others).accept(world);
                            world.barrier();
                        })
                        .isInstanceOf(MismatchException.class)
                        .hasMessageContainingAll("collective 3:", expected);
                assertThatThrownBy(world::barrier)
                        .isInstanceOf(JcclException.class)
                        .hasMessageContaining("broken");
                assertThat(bystander.allReduce(1, ReduceOp.SUM)).isEqualTo(4);
            }
        });
    }

    @Test
    void aMismatchThatNoCallMetIsThrownByClose() {
        CountDownLatch closed = new CountDownLatch(1);
        assertThatThrownBy(() -> Jccl.runInThreads(2, world -> {
                    world.broadcast(ints(1), world.rank());
                    if (world.rank() == 1) {
                        closed.await();
                    }
                    world.close();
                    closed.countDown();
                }))
                .isInstanceOf(MismatchException.class)
                .hasMessageContainingAll("root 0", "root 1");
    }

    @Test
    void aMismatchInACallThatOnlySentEndsAReceiveThatWaits() {
        Jccl.runInThreads(2, world -> {
            world.broadcast(ints(1), world.rank());
            assertThatThrownBy(() -> world.recv(ints(1), 1 - world.rank(), 0))
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContaining("collective 1:");
        });
    }

    @Test
    void settingsThatMustAgreeAreComparedAtInit() {
        assertThatThrownBy(() -> Jobs.run(
                        3,
                        rank -> Config.defaults()
                                .with("chunk", rank == 1 ? "8K" : "4096")
                                .with("workers", "" + (rank + 1)),
                        Communicator::barrier))
                .isInstanceOf(MismatchException.class)
                .hasMessageContaining("ranks 0, 2 set chunk=4096; rank 1 set chunk=8192");
    }

    @Test
    void aTimeoutNamesTheCallAndTheMissingRank() {
        CountDownLatch stalled = new CountDownLatch(3);
        Jccl.runInThreads(4, Config.defaults().with("timeout", "2s"), world -> {
            for (int call = 1; call < 641; call++) {
                world.barrier();
            }
            if (world.rank() == 2) {
                stalled.await();
                assertThatThrownBy(() ->
                                Stream.generate(() -> ints(8)).forEach(data -> world.allReduce(data, ReduceOp.SUM)))
                        .isInstanceOf(AbortedException.class)
                        .hasMessageContaining("641");
            } else {
                assertThatThrownBy(() -> world.allReduce(ints(8), ReduceOp.SUM))
                        .isInstanceOf(StallException.class)
                        .hasMessageContaining("collective 641, allReduce(8 INT32, SUM); not heard from: rank 2.");
                stalled.countDown();
            }
        });
    }

    @Test
    void aTimeoutOfAReceiveNamesThePeerAndTag() {
        Jccl.runInThreads(
                2,
                Config.defaults().with("timeout", "1s"),
                world -> assertThatThrownBy(() -> world.recv(ints(1), 1 - world.rank(), 77))
                        .isInstanceOf(StallException.class)
                        .hasMessageContaining("receive from rank " + (1 - world.rank()) + " with tag 77"));
    }

    @Test
    void abortNeedsNoPeerAndFailsPendingWork() {
        CountDownLatch failed = new CountDownLatch(2);
        Jccl.runInThreads(3, world -> {
            if (world.rank() == 2) {
                failed.await();
                assertThatThrownBy(world::close).isInstanceOf(AbortedException.class);
                return;
            }
            Request pending = world.async().barrier();
            if (world.rank() == 0) {
                Thread.ofPlatform().start(() -> world.abort("out of patience")).join();
            }
            assertThatThrownBy(pending::await)
                    .isInstanceOf(AbortedException.class)
                    .hasMessage("rank 0 aborted the communicator: out of patience");
            failed.countDown();
        });
    }

    @Test
    void aCombinerThatThrowsIsTheCauseHereAndNamedElsewhere() {
        ArithmeticException cause = new ArithmeticException("overflow");
        Jccl.runInThreads(3, Config.defaults().with("algorithm", "ring"), world -> {
            ReduceOp op = ReduceOp.of(DataType.INT32, 1, (_, _) -> {
                if (world.rank() == 1) {
                    throw cause;
                }
            });
            Throwable thrown = catchThrowable(() -> world.allReduce(ints(300), op.asCommutative()));
            if (world.rank() == 1) {
                assertThat(thrown)
                        .isExactlyInstanceOf(JcclException.class)
                        .cause()
                        .isSameAs(cause);
            } else {
                assertThat(thrown)
                        .isInstanceOf(AbortedException.class)
                        .hasMessageContainingAll("rank 1 failed", "Combiner", "overflow");
            }
        });
    }

    static Stream<Consumer<Communicator>> waits() {
        return Stream.of(
                Communicator::barrier,
                world -> world.recv(ints(1), 0, 0),
                world -> world.probe(Communicator.ANY_SOURCE, 0),
                world -> world.send(ints(1 << 20), 0, 0));
    }

    @ParameterizedTest
    @MethodSource("waits")
    void aRankThatClosesEarlyIsNamed(Consumer<Communicator> wait) {
        Jobs.run(2, _ -> Config.defaults().with("unreceived", "warn"), world -> {
            if (world.rank() == 1) {
                assertThatThrownBy(() -> wait.accept(world))
                        .isInstanceOf(AbortedException.class)
                        .hasMessageContaining("closed");
            }
        });
    }

    @Test
    void aDuplicateThatFailsOnOneRankOnlyLeavesNobodyWaiting() {
        CountDownLatch gaveUp = new CountDownLatch(1);
        Jobs.run(2, rank -> Config.defaults().with("timeout", rank == 1 ? "200ms" : "off"), world -> {
            if (world.rank() == 0) {
                gaveUp.await();
            }
            assertThatThrownBy(world::duplicate)
                    .isInstanceOf(world.rank() == 0 ? AbortedException.class : StallException.class);
            gaveUp.countDown();
        });
    }

    @Test
    void aBufferedMessageIsNeverTakenForOneThatClosingDropped() {
        CountDownLatch closed = new CountDownLatch(1);
        Jccl.runInThreads(2, world -> {
            if (world.rank() == 0) {
                world.async().send(ints(100_000), 1, 1);
                world.send(ints(100_000), 1, 2, SendMode.BUFFERED);
                assertThatThrownBy(world::close).hasMessageContaining("before awaiting the send");
                closed.countDown();
            } else {
                closed.await();
                Request dropped = world.async().recv(ints(100_000), 0, 1);
                world.async().recv(ints(100_000), 0, 2);
                assertThatThrownBy(dropped::await).isInstanceOf(AbortedException.class);
            }
        });
    }

    @Test
    void aReceiveThatNobodyAwaitsOutlivesItsPeer() {
        Jccl.runInThreads(2, world -> {
            if (world.rank() == 0) {
                world.send(ints(3), 1, 1);
            } else {
                Request spare = world.async().recv(ints(1), Communicator.ANY_SOURCE, 99);
                Thread.sleep(300);
                assertThat(world.recv(ints(3), 0, 1).byteSize()).isEqualTo(12);
                assertThat(spare.cancel()).isTrue();
            }
        });
    }

    @Test
    void anArenaClosedUnderACollectiveFailsIt() {
        CountDownLatch closed = new CountDownLatch(1);
        Jccl.runInThreads(2, world -> {
            if (world.rank() == 0) {
                Request request;
                try (Arena arena = Arena.ofShared()) {
                    request = world.async().allReduce(world.allocate(arena, DataType.INT32, 1 << 20), ReduceOp.SUM);
                }
                closed.countDown();
                assertThatThrownBy(request::await).hasMessageContaining("arena was closed");
            } else {
                Span data = world.allocate(Arena.ofAuto(), DataType.INT32, 1 << 20);
                closed.await();
                assertThatThrownBy(() -> world.allReduce(data, ReduceOp.SUM)).isInstanceOf(AbortedException.class);
            }
        });
    }

    @Test
    void aLateRankNeverReadsMemoryThatItsOwnerHasTakenBack() {
        CountDownLatch takenBack = new CountDownLatch(1);
        Jobs.run(2, rank -> Config.defaults().with("timeout", rank == 0 ? "300ms" : "off"), world -> {
            Span data = world.allocate(Arena.ofAuto(), DataType.INT8, 100_000);
            if (world.rank() == 0) {
                assertThatThrownBy(() -> world.broadcast(data, 0)).isInstanceOf(StallException.class);
                data.segment().fill((byte) 1);
                takenBack.countDown();
            } else {
                takenBack.await();
                assertThatThrownBy(() -> world.broadcast(data, 0)).isInstanceOf(AbortedException.class);
            }
        });
    }
}
