package io.jccl.internal.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.schedule.Collective;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class AlgorithmTest {
    @ParameterizedTest
    @EnumSource(Collective.class)
    void isProvedForEveryRankCountAndRoot(Collective collective) {
        for (int ranks = 1; ranks <= 33; ranks++) {
            Topology uneven = Topology.of(IntStream.range(0, ranks)
                    .mapToObj(rank -> rank * rank % 11 % 4)
                    .toList());
            for (int root = 0; root < (collective.hasRoot() ? ranks : 1); root++) {
                Proof.prove(collective, Topology.oneHost(ranks), root);
                Proof.prove(collective, root % 2 == 0 ? uneven : Proof.roundRobin(ranks, 5), root);
            }
            Proof.prove(collective, Proof.roundRobin(ranks, ranks), collective.hasRoot() ? ranks / 2 : 0);
            Proof.prove(
                    collective,
                    Topology.of(
                            IntStream.range(0, ranks).mapToObj(rank -> rank / 3).toList()),
                    collective.hasRoot() ? ranks - 1 : 0);
        }
    }

    @Test
    void noRankForwardsInBothTrees() {
        for (int ranks = 2; ranks < 70; ranks++) {
            Topology topology = Topology.oneHost(ranks);
            for (int rank = 1; rank < ranks; rank++) {
                DoubleTree first = DoubleTree.of(topology, rank, 0, 0);
                DoubleTree second = DoubleTree.of(topology, rank, 0, 1);
                assertThat(first.children().size() * second.children().size())
                        .as("rank %d of %d", rank, ranks)
                        .isZero();
                assertThat(Math.max(first.depth(), second.depth())).isLessThanOrEqualTo(DoubleTree.height(topology));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Collective.class)
    void isProvedFor128Ranks(Collective collective) {
        Proof.proveAtScale(collective, 128);
    }

    @Test
    void ringsAndTreesCrossEachHostBoundaryOnceHoweverRanksArePlaced() {
        Topology topology = Proof.roundRobin(23, 5);
        IntPredicate leavesByRing = rank -> topology.hostOf(topology.ring(rank).ahead(1)) != topology.hostOf(rank);
        assertThat(IntStream.range(0, 23).filter(leavesByRing).map(topology::hostOf))
                .containsExactlyInAnyOrder(0, 1, 2, 3, 4);
        for (int tree : List.of(0, 1)) {
            IntPredicate leavesByTree = rank -> rank != 7
                    && topology.hostOf(DoubleTree.of(topology, rank, 7, tree).parent()) != topology.hostOf(rank);
            assertThat(IntStream.range(0, 23).filter(leavesByTree).map(topology::hostOf))
                    .containsExactlyInAnyOrder(0, 1, 3, 4);
        }
    }
}
