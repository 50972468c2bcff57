package io.jccl.internal.bench;

import io.jccl.api.Blocks;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A part of a correct result: {@code count} elements at {@code recvOffset} hold the reduction, over ranks
 * {@code firstRank} to {@code lastRank}, of the elements at {@code sendOffset} in what those ranks sent.
 */
record Expected(long recvOffset, long count, int firstRank, int lastRank, long sendOffset) {

    static List<Expected> nothing() {
        return List.of();
    }

    static List<Expected> copyOf(Operands o, int sender) {
        return List.of(new Expected(0, o.recv().count(), sender, sender, 0));
    }

    static List<Expected> reductionOfFirst(Operands o, int ranks) {
        return ranks == 0 ? nothing() : List.of(new Expected(0, o.recv().count(), 0, ranks - 1, 0));
    }

    static List<Expected> reduction(Operands o) {
        return reductionOfFirst(o, o.row().ranks());
    }

    static List<Expected> reductionAtRoot(Operands o) {
        return o.rank() == o.root() ? reduction(o) : nothing();
    }

    static List<Expected> ownBlockOfReduction(Operands o) {
        return ownBlock(o, 0, o.row().ranks() - 1);
    }

    static List<Expected> ownBlockOfRoot(Operands o) {
        return ownBlock(o, o.root(), o.root());
    }

    static List<Expected> gathered(Operands o) {
        return ranks(o).mapToObj(sender -> block(o, sender, 0)).toList();
    }

    static List<Expected> gatheredAtRoot(Operands o) {
        return o.rank() == o.root() ? gathered(o) : nothing();
    }

    static List<Expected> transposed(Operands o) {
        return ranks(o).mapToObj(sender -> block(
                        o, sender, Blocks.packed(o.row().blockCounts(sender)).offset(o.rank())))
                .toList();
    }

    private static List<Expected> ownBlock(Operands o, int firstRank, int lastRank) {
        return List.of(new Expected(
                0, o.recv().count(), firstRank, lastRank, o.blocks().offset(o.rank())));
    }

    private static Expected block(Operands o, int sender, long sendOffset) {
        return new Expected(o.blocks().offset(sender), o.blocks().count(sender), sender, sender, sendOffset);
    }

    private static IntStream ranks(Operands o) {
        return IntStream.range(0, o.row().ranks());
    }
}
