package io.jccl.internal.plan.verify;

import io.jccl.internal.plan.parse.Limits;
import io.jccl.internal.plan.parse.PlanOp;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** One execution of an instruction at one message size. A move covers these bytes of each of its operands. */
record Action(PlanOp instruction, long startBytes, long endBytes) {
    /** Unrolls a block's pipelines. */
    static List<Action> unroll(List<PlanOp> block, long chunkBytes, int alignmentBytes, Limits limits) {
        List<Action> actions = new ArrayList<>();
        for (PlanOp instruction : block) {
            if (instruction instanceof PlanOp.Pipeline loop) {
                long rounds = Math.ceilDiv(loop.chunks() * chunkBytes, loop.unitBytes());
                long operands = loop.body().stream()
                        .mapToLong(inner -> inner instanceof PlanOp.Move move
                                ? move.sources().size() + move.targets().size()
                                : 1)
                        .sum();
                limits.spend(Math.min(rounds, Integer.MAX_VALUE) * 40 * (1 + operands));
                for (long round = 0; round < rounds; round++) {
                    for (PlanOp inner : loop.body()) {
                        actions.add(of(inner, chunkBytes, alignmentBytes)
                                .narrowed(round * loop.unitBytes(), loop.unitBytes()));
                    }
                }
            } else {
                actions.add(of(instruction, chunkBytes, alignmentBytes));
            }
        }
        return actions;
    }

    private static Action of(PlanOp instruction, long chunkBytes, int alignmentBytes) {
        if (!(instruction instanceof PlanOp.Move move)) {
            return new Action(instruction, 0, 0);
        }
        long grains = move.sources().getFirst().size() * (chunkBytes / alignmentBytes);
        long each = grains / move.share().blocks();
        long extra = grains % move.share().blocks();
        LongUnaryOperator startOf = position -> (position * each + Math.min(position, extra)) * alignmentBytes;
        return new Action(
                move,
                startOf.applyAsLong(move.share().position()),
                startOf.applyAsLong(move.share().position() + 1));
    }

    private Action narrowed(long offsetBytes, long lengthBytes) {
        if (!(instruction instanceof PlanOp.Move move)
                || Stream.concat(move.sources().stream(), move.targets().stream())
                        .anyMatch(PlanOp.Operand::packets)) {
            return this;
        }
        long start = Math.min(endBytes, startBytes + offsetBytes);
        return new Action(move, start, Math.min(endBytes, start + lengthBytes));
    }
}
