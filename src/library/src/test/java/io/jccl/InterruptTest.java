package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Codec;
import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class InterruptTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shutdownNowWithdrawsReceivesAndProbesAndLosesNoMessage(boolean virtual) {
        Jobs.run(2, world -> {
            int peer = 1 - world.rank();
            List<Runnable> waits = List.of(
                    () -> world.recv(Span.of(new int[1]), peer, 0),
                    () -> world.recv(Span.of(new int[1]), Communicator.ANY_SOURCE, Communicator.ANY_TAG),
                    () -> world.probe(peer, 0),
                    () -> world.matchProbe(peer, 0),
                    () -> world.values(Codec.json(String.class)).recv(peer, 0));
            CountDownLatch begun = new CountDownLatch(waits.size());
            List<Future<Boolean>> flags = new ArrayList<>();
            try (ExecutorService pool =
                    virtual ? Executors.newVirtualThreadPerTaskExecutor() : Executors.newCachedThreadPool()) {
                for (Runnable wait : waits) {
                    flags.add(pool.submit(() -> {
                        begun.countDown();
                        assertThatThrownBy(wait::run)
                                .isExactlyInstanceOf(JcclException.class)
                                .hasCauseInstanceOf(InterruptedException.class);
                        return Thread.currentThread().isInterrupted();
                    }));
                }
                begun.await();
                // Rank 0's threads are mostly waiting by then, and rank 1's mostly not.
                Thread.sleep(world.rank() == 0 ? 200 : 0);
                pool.shutdownNow();
            }
            for (Future<Boolean> flag : flags) {
                assertThat(flag.get()).isTrue();
            }
            world.barrier();
            int[] got = new int[1];
            world.sendRecv(Span.of(new int[] {7}), peer, Span.of(got), peer, 0);
            assertThat(got).containsExactly(7);
        });
    }
}
