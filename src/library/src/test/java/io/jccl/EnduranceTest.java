package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.settings.Settings;
import io.jccl.support.ChaosTransport;
import io.jccl.support.FaultSoak;
import io.jccl.support.Footprint;
import io.jccl.support.Jobs;
import io.jccl.support.Soak;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long and unruly runs, over a transport that does whatever MPI may. */
@Tag("slow")
class EnduranceTest {

    private static void assertFlat(String shm, int rounds, ObjIntConsumer<Communicator> round) {
        ThreadJob.run(ChaosTransport.connect(2, 1, 1), _ -> Settings.resolve(Jobs.DEADLINE.with("shm", shm)), world -> {
            IntStream.range(0, rounds / 20).forEach(i -> round.accept(world, i));
            long early = Footprint.allBytes();
            IntStream.range(0, rounds).forEach(i -> round.accept(world, i));
            world.barrier();
            // A reading also counts what other threads have allocated since its collection, so the least is taken.
            long late = Long.MAX_VALUE;
            for (int reading = 0; reading < 4; reading++) {
                late = Math.min(late, Footprint.allBytes());
                world.barrier();
            }
            assertThat(late - early).isLessThan(2 << 20);
        });
    }

    @ParameterizedTest
    @CsvSource({"1,4,on,auto,1", "2,5,off,auto,1", "3,3,on,ll,1", "4,4,on,simple,2", "5,7,on,auto,3"})
    void aSeededSoakStaysRight(long seed, int ranks, String shm, String protocol, int hosts) {
        Config config = Jobs.DEADLINE.with("shm", shm).with("protocol", protocol);
        ThreadJob.run(
                ChaosTransport.connect(ranks, seed, 3),
                rank -> Settings.resolve(config.with("host", "h" + rank % hosts)),
                world -> Soak.run(world, seed, 200));
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void aMillionCollectivesRunInFlatMemory(String shm) {
        Span[] data = {Span.of(new int[4]), Span.of(new int[4])};
        assertFlat(shm, 1_000_000, (world, round) -> {
            if (round < 100_000) {
                world.allReduce(data[world.rank()], ReduceOp.SUM);
            } else {
                world.broadcast(data[world.rank()], 0);
            }
        });
    }

    @Test
    void aHundredThousandCommunicatorsFitInTheLeastTagLimit() {
        assertFlat("on", 100_000, (world, round) -> {
            try (Communicator child = world.duplicate()) {
                if (round % 10 == 0) {
                    assertThat(child.allReduce(round, ReduceOp.MAX)).isEqualTo(round);
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"1,3,on", "2,4,off"})
    void underFaultsEveryCallIsRightOrThrows(long seed, int ranks, String shm) {
        Jccl.runInThreads(
                ranks,
                Jobs.DEADLINE.with("shm", shm),
                world -> assertThat(FaultSoak.run(world, seed, 2500)).doesNotContain(0));
    }
}
