package io.jccl.internal.schedule;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.algorithm.Topology;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The checker must catch each kind of broken schedule. */
class CheckerTest {
    private static final Slice IN = Slice.input(0);
    private static final Slice OUT = Slice.output(0);

    private static void check(
            Collective collective, int ranks, int chunks, Order order, BiConsumer<Steps, Integer> body) {
        Checker.check(IntStream.range(0, ranks)
                .mapToObj(rank -> {
                    Steps steps = new Steps(new Role(collective, ranks, rank, 0, chunks, order, false));
                    body.accept(steps, rank);
                    return steps.build();
                })
                .toList());
    }

    private static void assertPairFault(String fault, BiConsumer<Steps, Integer> withPeer) {
        assertThatThrownBy(() -> check(
                        Collective.ALL_REDUCE, 2, 1, Order.ANY, (steps, rank) -> withPeer.accept(steps, 1 - rank)))
                .isInstanceOf(Checker.Fault.class)
                .hasMessageContaining(fault);
    }

    @Test
    void findsSendsThatNeedBuffering() {
        assertPairFault("deadlock", (steps, peer) -> {
            steps.send(peer, IN);
            steps.nextRound();
            steps.recvReduce(peer, IN, OUT);
        });
    }

    @Test
    void findsAMissingContribution() {
        assertPairFault("ends with rank 1's chunk 0", (steps, peer) -> {
            steps.send(peer, IN);
            steps.recv(peer, OUT);
        });
    }

    @Test
    void findsAContributionCountedTwice() {
        assertPairFault("ends with", (steps, peer) -> {
            steps.send(peer, IN);
            steps.recvReduce(peer, IN, OUT);
            steps.reduce(OUT, IN, OUT);
        });
    }

    @Test
    void findsRanksThatWouldGetDifferentBits() {
        assertPairFault("rank 1 ends with (rank 1's chunk 0 + rank 0's chunk 0)", (steps, peer) -> {
            steps.send(peer, IN);
            steps.recvAppend(peer, IN, OUT);
        });
    }

    @Test
    void findsAWriteThatIsHeldForEver() {
        assertPairFault("deadlock", (steps, peer) -> {
            Slice sum = steps.scratchLike(IN);
            steps.copy(IN, sum);
            steps.nextRound();
            steps.send(peer, sum);
            if (peer == 0) {
                steps.nextRound();
            }
            steps.recvReduce(peer, sum, sum);
            steps.copy(sum, OUT);
        });
    }

    @Test
    void findsScratchThatWasNeverWritten() {
        assertPairFault("nobody wrote", (steps, peer) -> steps.copy(steps.scratchLike(IN), OUT));
    }

    @Test
    void findsABarrierThatLetsARankOut() {
        assertThatThrownBy(() -> check(Collective.BARRIER, 3, 1, Order.ANY, (steps, rank) -> {
                    steps.send((rank + 1) % 3, Slice.NOTHING);
                    steps.recv((rank + 2) % 3, Slice.NOTHING);
                }))
                .hasMessageContaining("may leave before rank 1");
    }

    @Test
    void findsAnOrderThatIsNotKept() {
        BiConsumer<Steps, Integer> fromTheTop = (steps, rank) -> {
            Slice sum = rank == 2 ? IN : rank == 0 ? OUT : steps.scratchLike(IN);
            if (rank < 2) {
                steps.recvAppend(rank + 1, IN, sum);
                steps.nextRound();
            }
            if (rank > 0) {
                steps.send(rank - 1, sum);
            }
        };
        check(Collective.REDUCE, 3, 1, Order.RANKS, fromTheTop);
        assertThatThrownBy(() -> check(Collective.REDUCE, 3, 1, Order.SERIAL, fromTheTop))
                .hasMessageContaining("ends with");
    }

    @ParameterizedTest
    @EnumSource(Collective.class)
    void missesNoDroppedStepOfARealAlgorithm(Collective collective) {
        Topology topology = Topology.oneHost(5);
        for (Algorithm algorithm : Catalog.of(collective)) {
            int chunks = collective.hasBlocks() ? 5 : algorithm.chunks(topology, 4);
            List<Schedule> schedules = IntStream.range(0, 5)
                    .mapToObj(rank ->
                            algorithm.schedule(new Role(collective, 5, rank, 0, chunks, Order.ANY, false), topology))
                    .toList();
            for (List<Step> round : schedules.get(3).rounds()) {
                for (int i = 0; i < round.size(); i++) {
                    Step dropped = round.remove(i);
                    assertThatThrownBy(() -> Checker.check(schedules), "%s without `%s`", algorithm.name(), dropped)
                            .isInstanceOf(Checker.Fault.class);
                    round.add(i, dropped);
                }
            }
        }
    }
}
