package io.jccl.internal.channel;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.schedule.Area;
import io.jccl.internal.schedule.Schedule;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A schedule as one flat array of instructions, with everything that does not depend on sizes worked out. */
public final class Program {
    final Instruction[] instructions;

    final Precision precision;
    final int inputChunks;
    final int outputChunks;

    /** The schedule's own scratch. What the precision needs comes after it. */
    final int scratchChunks;

    final int stagedChunks;

    /** {@code peersTakeAtOnce} promises that no peer holds a receive back, unless it swaps with this rank too. */
    public Program(Schedule schedule, Precision precision, boolean peersTakeAtOnce) {
        this.precision = precision;
        inputChunks = schedule.role().inputChunks();
        outputChunks = schedule.role().outputChunks();
        scratchChunks = schedule.scratchChunks();
        boolean[] makesResult = schedule.makesResult();
        boolean[] untouched = schedule.sendsUntouched();
        WideSums wideSums = new WideSums(schedule.role(), scratchChunks);
        instructions = new Instruction[makesResult.length];
        int at = 0;
        for (List<Step> round : schedule.rounds()) {
            boolean[] conflicts = schedule.conflicts(round);
            boolean[] overwrites = schedule.overwrites(round);
            ProtocolThresholds.Source ifOverwritten =
                    peersTakeAtOnce && schedule.onlySwaps(round, overwrites, conflicts)
                            ? ProtocolThresholds.Source.SWAPPED
                            : ProtocolThresholds.Source.OVERWRITTEN;
            int roundEnd = at + round.size();
            for (int i = 0; i < round.size(); i++, at++) {
                Step step = round.get(i);
                Step placed = step;
                if (precision == Precision.WIDENED) {
                    placed = new Step(
                            step.kind(), step.peer(), staged(step.left()), staged(step.right()), staged(step.target()));
                } else if (precision == Precision.WIDE_SUMS && step.reduces()) {
                    placed = wideSums.place(step, makesResult[at]);
                }
                ProtocolThresholds.Source source = overwrites[i]
                        ? ifOverwritten
                        : untouched[at] ? ProtocolThresholds.Source.UNTOUCHED : ProtocolThresholds.Source.REUSED;
                instructions[at] =
                        new Instruction(placed, step.extent(), roundEnd, conflicts[i], source, makesResult[at]);
            }
        }
        stagedChunks =
                precision == Precision.WIDENED ? scratchChunks + inputChunks + outputChunks : wideSums.endChunk();
        link(instructions);
    }

    private Slice staged(Slice slice) {
        if (slice.area() == Area.INPUT) {
            return Slice.scratch(scratchChunks + slice.index(), slice);
        }
        return slice.area() == Area.OUTPUT ? Slice.scratch(scratchChunks + inputChunks + slice.index(), slice) : slice;
    }

    private static void link(Instruction[] instructions) {
        Map<Integer, Integer> nextOnConnection = new HashMap<>();
        long connections = 0;
        for (int i = instructions.length - 1; i >= 0; i--) {
            Instruction instruction = instructions[i];
            connections |= instruction.connectionBit;
            instruction.connectionsFromHere = connections;
            Integer next = instruction.connectionBit == 0 ? null : nextOnConnection.put(instruction.connection(), i);
            if (next != null) {
                instructions[next].previousOnConnection = i;
            }
            if (instruction.sends && instruction.source == ProtocolThresholds.Source.SWAPPED) {
                instructions[requireNonNull(nextOnConnection.get(instruction.connection() - 1))].swappedSend = i;
            }
        }
    }
}
