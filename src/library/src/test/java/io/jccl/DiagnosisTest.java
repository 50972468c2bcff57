package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.AbortedException;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.Prepared;
import io.jccl.api.RankBody;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.StallException;
import io.jccl.support.Jobs;
import io.jccl.support.Warnings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mistakes that would leave no trace get an exception, hopeless waits a warning, and healthy programs neither. */
@Timeout(120)
@Tag("slow")
class DiagnosisTest {
    private static final Config STRICT = Jobs.DEADLINE.with("strict", "on");

    private static Span ints(int count) {
        return Span.of(new int[count]);
    }

    private static Arguments mistake(String expected, RankBody program) {
        return Arguments.of(expected, program);
    }

    private static RankBody sendThen(Span sent, Consumer<Communicator> receiver) {
        return world -> {
            if (world.rank() == 0) {
                world.send(sent, 1, 5);
            } else {
                receiver.accept(world);
            }
        };
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                mistake(
                        "takes FLOAT64, but the message holds FLOAT32",
                        sendThen(Span.of(new float[4]), world -> world.recv(Span.of(new double[4]), 0, 5))),
                mistake(
                        "takes FLOAT32, but the message holds FLOAT64",
                        sendThen(Span.of(new double[4]), world -> world.recv(Span.of(new float[4]), 0, 5))),
                mistake(
                        "takes FLOAT32, but the message holds INT32",
                        sendThen(
                                ints(50_000),
                                world -> world.matchProbe(0, 5)
                                        .recvAsync(Span.of(new float[50_000]))
                                        .await())),
                mistake(
                        "never received: 12 bytes from rank 0 with tag 5",
                        sendThen(ints(3), world -> world.probe(0, 5))),
                mistake(
                        "claimed and never received: 12 bytes from rank 0 with tag 5",
                        sendThen(ints(3), world -> world.matchProbe(0, 5))),
                mistake("before awaiting the receive from rank 0 with tag 5", sendThen(ints(3), world -> {
                    world.probe(0, 5);
                    world.async().recv(ints(3), 0, 5);
                })),
                mistake("before awaiting the receive from any rank with tag 6", world -> {
                    var _ = world.async().recv(ints(3), Communicator.ANY_SOURCE, 6);
                }),
                mistake("before awaiting the send of 200000 bytes to rank 1 with tag 5", world -> {
                    if (world.rank() == 0) {
                        world.prepare().send(ints(50_000), 1, 5).start();
                    } else {
                        world.recv(ints(50_000), 0, 5);
                    }
                    world.barrier();
                }),
                mistake("before awaiting allReduce(2 INT32, SUM)", world -> {
                    Request sum = world.async().allReduce(ints(2), ReduceOp.SUM);
                    if (world.rank() == 0) {
                        sum.await();
                    }
                    world.barrier();
                }),
                mistake("rank 0 called broadcast(1 INT32, root 0); rank 1 called broadcast(1 INT32, root 1)", world -> {
                    world.broadcast(ints(1), world.rank());
                }),
                mistake("collective 1, broadcast(1 INT32, root 0)", world -> {
                    if (world.rank() == 0) {
                        world.broadcast(ints(1), 0);
                    }
                }));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeFailsTheJobAndIsNamed(String expected, RankBody program) {
        for (int run = 0; run < 10; run++) {
            Config config = Jobs.DEADLINE.with("shm", run % 2 == 0 ? "on" : "off");
            assertThatThrownBy(() -> Jccl.runInThreads(2, config, program))
                    .isInstanceOf(JcclException.class)
                    .hasMessageContaining(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 20})
    void aMessageThatComesAfterCloseFailsTheJob(int ranks) {
        CountDownLatch closed = new CountDownLatch(1);
        assertThatThrownBy(() -> Jobs.run(ranks, world -> {
                    if (world.rank() == 0) {
                        world.close();
                        closed.countDown();
                    } else if (world.rank() == ranks * 2 / 3) {
                        closed.await();
                        world.send(ints(1), 0, 0);
                    }
                }))
                .hasMessageContaining("rank 0 closed a communicator with messages that it never received");
    }

    @Test
    void anUnreceivedMessageCanBeLeftToAWarning() {
        try (Warnings warnings = new Warnings()) {
            Jccl.runInThreads(
                    2, Jobs.DEADLINE.with("unreceived", "warn"), sendThen(ints(3), world -> world.probe(0, 5)));
            assertThat(warnings.lines()).singleElement().asString().contains("12 bytes from rank 0 with tag 5");
        }
    }

    @Test
    void afterAnotherFailureCloseAddsNothing() {
        Jobs.run(2, world -> {
            world.async().recv(ints(1), 1 - world.rank(), 1);
            world.send(ints(1), 1 - world.rank(), 2);
            assertThatThrownBy(() -> world.allReduce(ints(1 + world.rank()), ReduceOp.SUM))
                    .isInstanceOf(MismatchException.class);
            world.close();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void underStrictChangingWhatARequestSendsFailsIt(boolean collective) {
        CountDownLatch changed = new CountDownLatch(1);
        assertThatThrownBy(() -> Jccl.runInThreads(2, STRICT, world -> {
                    int[] data = new int[1 << 20];
                    if (world.rank() == 1) {
                        changed.await();
                    }
                    Request request = collective
                            ? world.async().allReduce(Span.of(data), ints(data.length), ReduceOp.SUM)
                            : world.rank() == 0
                                    ? world.async().send(Span.of(data), 1, 0)
                                    : world.async().recv(Span.of(data), 0, 0);
                    if (world.rank() == 0) {
                        data[data.length - 1] = 1;
                        changed.countDown();
                    }
                    request.await();
                }))
                .hasMessageContaining("was changed while it was pending");
    }

    @Test
    void bytesSignsAndAwaitingOnlyTheLastAreNoMistakes() {
        Jccl.runInThreads(2, STRICT, world -> {
            int peer = 1 - world.rank();
            world.sendRecv(ints(2), peer, ints(2).as(DataType.UINT32), peer, 0);
            world.sendRecv(ints(2), peer, Span.of(new byte[8]), peer, 0);
            assertThat(world.sendRecv(Span.of(new byte[8]), peer, Span.of(new double[1]), peer, 0)
                            .byteSize())
                    .isEqualTo(8);
            world.async().send(ints(2), peer, 1);
            world.recv(ints(2), peer, 1);
            world.async().recv(ints(2), Communicator.NO_RANK, 1);
            world.async().barrier();
            world.async().barrier().await();
        });
    }

    @Test
    void hopelessWaitsAreNamedAndSlowOnesAreNot() {
        try (Warnings warnings = new Warnings()) {
            Jobs.together(
                    () -> hang(
                            3,
                            warnings,
                            "circle",
                            world -> world.recv(ints(1), (world.rank() + 1) % 3, 70 + world.rank())),
                    () -> hang(2, warnings, "check the tags", world -> {
                        if (world.rank() == 0) {
                            world.send(ints(1), 1, 5);
                        } else {
                            world.recv(ints(1), 0, 6);
                        }
                    }),
                    () -> Jccl.runInThreads(3, STRICT, world -> {
                        Thread listener =
                                Thread.ofPlatform().start(() -> world.recv(ints(1), (world.rank() + 1) % 3, 0));
                        Thread.sleep(7000);
                        world.send(ints(1), (world.rank() + 2) % 3, 0);
                        listener.join();
                    }),
                    () -> Jccl.runInThreads(3, STRICT, world -> {
                        Thread.sleep(world.rank() == 1 ? 7000 : 0);
                        world.barrier();
                    }),
                    DiagnosisTest::aTimeoutCountsOnlyWaitingWithNothingMoving);
            assertThat(warnings.lines()).hasSize(2);
            assertThat(warnings.with("circle").getFirst())
                    .contains(
                            "ranks 0, 1, 2 wait for each other", "rank 2 waits in the receive from rank 0 with tag 72");
            assertThat(warnings.with("check the tags").getFirst())
                    .contains("with tag 6", "4 bytes from rank 0 with tag 5");
        }
    }

    private static void aTimeoutCountsOnlyWaitingWithNothingMoving() {
        Jccl.runInThreads(2, Config.defaults().with("timeout", "2s"), world -> {
            Request stop = world.async().recv(ints(1), 1 - world.rank(), 99);
            Thread.sleep(2500);
            for (int tag = 0; tag < 30 && world.rank() == 0; tag++) {
                Thread.sleep(100);
                world.send(ints(1), 1, 29 - tag);
            }
            Request.awaitAll(IntStream.range(0, world.rank() == 1 ? 30 : 0)
                    .mapToObj(tag -> world.async().recv(ints(1), 0, tag))
                    .toList());
            assertThat(stop.cancel()).isTrue();
        });
    }

    /** The ranks that do not hang sleep, and the job is aborted once the warning is out. */
    private static void hang(int ranks, Warnings warnings, String warning, Consumer<Communicator> program) {
        Runnable awaitWarning = () -> {
            while (warnings.with(warning).isEmpty()) {
                LockSupport.parkNanos(50_000_000);
            }
        };
        assertThatThrownBy(() -> Jccl.runInThreads(ranks, STRICT, world -> {
                    Thread.ofPlatform().daemon().start(() -> {
                        awaitWarning.run();
                        world.abort("warned");
                    });
                    program.accept(world);
                    awaitWarning.run();
                    world.abort("warned");
                }))
                .hasMessageContaining("warned");
    }

    @Test
    void testingWithoutPauseIsWaiting() {
        Jccl.runInThreads(1, Config.defaults().with("timeout", "200ms"), world -> {
            Request never = world.async().recv(ints(1), 0, 0);
            assertThatThrownBy(() -> Stream.generate(never::test)
                            .forEach(done -> assertThat(done).isFalse()))
                    .isInstanceOf(StallException.class);
        });
    }

    @Test
    void anInterruptEndsADeadlockAndSaysWhatEachRankWaitedFor() {
        Thread caller = Thread.currentThread();
        CountDownLatch started = new CountDownLatch(2);
        assertThatThrownBy(() -> Jccl.runInThreads(3, world -> {
                    if (world.rank() == 2) {
                        started.await();
                        Thread.sleep(500);
                        caller.interrupt();
                        Thread.sleep(60_000);
                    }
                    started.countDown();
                    if (world.rank() == 0) {
                        world.barrier();
                    }
                    world.recv(ints(1), 0, 4);
                }))
                .isInstanceOf(AbortedException.class)
                .hasMessageContainingAll(
                        "rank 0 waited in collective 1, barrier()",
                        "rank 1 waited in the receive from rank 0 with tag 4",
                        "rank 2 was outside");
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aFailureSaysWhichRankAndUnderStrictWhereItsRequestStarted() {
        assertThatThrownBy(() -> Jobs.run(3, world -> assertThat(world.rank()).isLessThan(2)))
                .isInstanceOf(AssertionError.class)
                .hasStackTraceContaining("thrown on rank 2 of 3");
        assertThatThrownBy(() -> Jccl.runInThreads(2, STRICT, world -> Request.awaitAll(startsTheWrongSum(world))))
                .isInstanceOf(MismatchException.class)
                .hasStackTraceContaining("startsTheWrongSum");
    }

    private static Request startsTheWrongSum(Communicator world) {
        return world.async().allReduce(ints(1 + world.rank()), ReduceOp.SUM);
    }

    @Test
    void aTraceHasPreparedMessagesAndWarnsWhenItIsFull(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("trace.json");
        try (Warnings warnings = new Warnings()) {
            Jccl.runInThreads(1, Jobs.DEADLINE.with("trace", file.toString()), world -> {
                try (Prepared send = world.prepare().send(ints(1), 0, 0);
                        Prepared recv = world.prepare().recv(ints(1), 0, 0)) {
                    for (int i = 0; i < 50_100; i++) {
                        Request.awaitAll(recv.start(), send.start());
                    }
                }
            });
            assertThat(warnings.lines()).singleElement().asString().contains("is full at 100000 events");
        }
        assertThat(new com.fasterxml.jackson.databind.ObjectMapper()
                        .readTree(file.toFile()).findValuesAsText("name").stream()
                                .filter("recv"::equals)
                                .count())
                .isEqualTo(50_000);
    }
}
