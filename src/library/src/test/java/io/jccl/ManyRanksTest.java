package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.api.AbortedException;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.MismatchException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.settings.Settings;
import io.jccl.support.ChaosTransport;
import io.jccl.support.Jobs;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With more ranks than tell each other everything, trouble must still reach them all. */
@Timeout(120)
@Tag("slow")
class ManyRanksTest {
    private static final int RANKS = 40;

    /** No neighbour of rank 0. */
    private static final int FAR = 13;

    private static Span ints(int count) {
        return Span.of(new int[count]);
    }

    @Test
    void everyRankLearnsBothSidesOfAMismatch() {
        Jccl.runInThreads(
                RANKS,
                world -> assertThatThrownBy(() -> world.allReduce(ints(world.rank() == FAR ? 4 : 8), ReduceOp.SUM))
                        .isInstanceOf(MismatchException.class)
                        .hasMessageContainingAll("rank 13 called allReduce(4 INT32", "allReduce(8 INT32"));
    }

    @Test
    void anAbortReachesEveryRank() {
        Jccl.runInThreads(RANKS, world -> {
            if (world.rank() == FAR) {
                world.abort("enough");
            } else {
                assertThatThrownBy(() -> world.recv(ints(1), FAR, 0))
                        .hasMessageContaining("rank 13 aborted the communicator: enough");
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {FAR, Communicator.ANY_SOURCE})
    void aRankThatLeftLongAgoIsFoundOut(int peer) {
        Jccl.runInThreads(RANKS, world -> {
            if (world.rank() == 0) {
                Thread.sleep(200);
                assertThatThrownBy(() -> world.recv(ints(1), peer, 0))
                        .isInstanceOf(AbortedException.class)
                        .hasMessageContaining("closed");
            }
        });
    }

    @Test
    void aMissingRankIsNamedFarAway() {
        CountDownLatch stalled = new CountDownLatch(RANKS - 1);
        Jccl.runInThreads(RANKS, Config.defaults().with("timeout", "3s"), world -> {
            world.barrier();
            if (world.rank() == FAR) {
                stalled.await();
                var _ = catchThrowable(world::close);
            } else {
                assertThatThrownBy(world::barrier).hasMessageContaining("not heard from: rank 13");
                stalled.countDown();
            }
        });
    }

    /** The tags would run out, were they not used again. */
    @Test
    void closedCommunicatorsAreReclaimed() {
        ThreadJob.run(ChaosTransport.connect(17, 1, 1), _ -> Settings.resolve(Jobs.DEADLINE), world -> {
            for (int round = 0; round < 1700; round++) {
                try (Communicator child = world.duplicate()) {
                    if (round % 100 == 0) {
                        Span data = ints(1);
                        child.sendRecv(data, (world.rank() + 5) % 17, data, Communicator.ANY_SOURCE, 0);
                    }
                }
            }
            assertThat(world.allReduce(1, ReduceOp.SUM)).isEqualTo(17);
        });
    }
}
