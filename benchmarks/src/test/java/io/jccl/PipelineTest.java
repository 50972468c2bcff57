package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.AbortedException;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.MismatchException;
import io.jccl.api.Prepared;
import io.jccl.api.ReduceOp;
import io.jccl.api.Request;
import io.jccl.api.Span;
import io.jccl.api.StallException;
import io.jccl.api.Status;
import io.jccl.internal.bench.CountingTransport;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.settings.Settings;
import io.jccl.support.ChaosTransport;
import io.jccl.support.Jobs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What calls that are in flight together must still tell apart. */
class PipelineTest {
    private static List<Request> startSums(Communicator world, int calls, IntUnaryOperator countOfCall) {
        return IntStream.range(0, calls)
                .mapToObj(call -> world.async().allReduce(Span.of(new int[countOfCall.applyAsInt(call)]), ReduceOp.SUM))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void aMismatchAmongThemFailsItsOwnCallAndNoEarlierOne(String shm) {
        ThreadJob.run(ChaosTransport.connect(4, 5, 3), _ -> Settings.resolve(Jobs.DEADLINE.with("shm", shm)), world -> {
            List<Request> requests = new ArrayList<>();
            assertThatThrownBy(() -> world.group(calls -> {
                        for (int call = 1; call <= 100; call++) {
                            requests.add(calls.allReduce(
                                    Span.of(new int[call == 45 && world.rank() == 2 ? 3 : 4]), ReduceOp.SUM));
                        }
                    }))
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContainingAll("collective 45:", "rank 2 called allReduce(3 INT32, SUM)");
            Request.awaitAll(requests.subList(0, 44));
            assertThatThrownBy(requests.get(44)::await).isInstanceOf(MismatchException.class);
        });
    }

    @Test
    void aStallNamesTheOldestCallThatWaits() {
        CountDownLatch stalled = new CountDownLatch(1);
        Jobs.run(2, rank -> Config.defaults().with("timeout", rank == 0 ? "1s" : "off"), world -> {
            if (world.rank() == 1) {
                Request.awaitAll(startSums(world, 7, call -> call + 1));
                stalled.await();
                assertThatThrownBy(world::close).isInstanceOf(AbortedException.class);
                return;
            }
            assertThatThrownBy(() -> Request.awaitAll(startSums(world, 20, call -> call + 1)))
                    .isInstanceOf(StallException.class)
                    .hasMessageContaining("collective 8, allReduce(8 INT32, SUM); not heard from: rank 1");
            stalled.countDown();
        });
    }

    @Test
    void messagesToOnePeerSharePackets() {
        List<CountingTransport> transports = CountingTransport.connect(2);
        ThreadJob.run(List.copyOf(transports), _ -> Settings.resolve(Jobs.DEADLINE.with("shm", "off")), world -> {
            long before = transports.get(world.rank()).sends();
            world.group(calls -> {
                for (int i = 0; i < 256; i++) {
                    calls.allReduce(Span.of(new int[4]), ReduceOp.SUM);
                    calls.send(Span.of(new int[4]), 1 - world.rank(), i);
                    calls.recv(Span.of(new int[4]), 1 - world.rank(), i);
                }
            });
            assertThat(transports.get(world.rank()).sends() - before).isBetween(2L, 40L);
        });
    }

    @Test
    void anEarlierRequestOfAPreparedReceiveKeepsItsStatus() {
        Jobs.run(1, world -> {
            Prepared receive = world.prepare().recv(Span.of(new int[4]), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            Request first = receive.start();
            world.send(Span.of(new int[1]), 0, 5);
            first.await();
            Request second = receive.start();
            assertThat(first.cancel()).isFalse();
            world.send(Span.of(new int[2]), 0, 6);
            second.await();
            assertThat(List.of(first.status(), second.status()))
                    .containsExactly(new Status(0, 5, 4), new Status(0, 6, 8));
        });
    }
}
