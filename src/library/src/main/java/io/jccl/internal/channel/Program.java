package io.jccl.internal.channel;

import static java.util.Objects.requireNonNull;

import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.schedule.Area;
import io.jccl.internal.schedule.Schedule;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A schedule as one flat array of instructions, with everything that does not depend on sizes worked out. */
public final class Program {
    final Instruction[] instructions;

    final Precision precision;
    final int inputChunks;
    final int outputChunks;

    /** The schedule's own scratch. What the precision needs comes after it. */
    final int scratchChunks;

    final int stagedChunks;

    /** Whether instructions may run ahead of their round. */
    private final boolean slides;

    /**
     * @param peersTakeAtOnce promises that no peer holds a receive back, unless it swaps with this rank too
     * @param slides whether to run ahead of a round that waits, which pays where messages take long to come
     */
    public Program(Schedule schedule, Precision precision, boolean peersTakeAtOnce, boolean slides) {
        this.precision = precision;
        this.slides = slides;
        inputChunks = schedule.role().inputChunks();
        outputChunks = schedule.role().outputChunks();
        scratchChunks = schedule.scratchChunks();
        WideSums wideSums = new WideSums(schedule.role(), scratchChunks);
        List<Instruction> all = new ArrayList<>();
        append(all, schedule, wideSums, peersTakeAtOnce);
        stagedChunks =
                precision == Precision.WIDENED ? scratchChunks + inputChunks + outputChunks : wideSums.endChunk();
        instructions = link(all);
    }

    /** For a {@code V} form whose short blocks go in {@link Cells} by one schedule, and the others by a direct one. */
    public Program(Schedule ofCells, Schedule direct) {
        precision = Precision.PLAIN;
        slides = true;
        inputChunks = direct.role().inputChunks();
        outputChunks = direct.role().outputChunks();
        scratchChunks = ofCells.scratchChunks();
        WideSums none = new WideSums(direct.role(), scratchChunks);
        List<Instruction> all = new ArrayList<>();
        append(all, ofCells, none, false);
        int cellInstructions = all.size();
        append(all, direct, none, true);
        int endChunk = scratchChunks;
        for (int at = 0; at < all.size(); at++) {
            Instruction instruction = all.get(at);
            instruction.movesCells = at < cellInstructions;
            instruction.movesLongBlock = !instruction.movesCells;
            instruction.wireChunk = endChunk;
            endChunk += instruction.movesCells && instruction.connectionBit != 0 ? instruction.width : 0;
        }
        // No block is both short and long, so the long ones may start while the first cells are still on their way.
        for (int at = 0; at < cellInstructions; at++) {
            all.get(at).windowEnd = Math.min(all.size(), all.get(at).roundEnd + Schedule.STEPS_IN_FLIGHT);
        }
        stagedChunks = endChunk;
        instructions = link(all);
    }

    private void append(List<Instruction> all, Schedule schedule, WideSums wideSums, boolean peersTakeAtOnce) {
        boolean[] makesResult = schedule.makesResult();
        boolean[] untouched = schedule.sendsUntouched();
        int first = all.size();
        for (List<Step> round : schedule.rounds()) {
            boolean[] conflicts = schedule.conflicts(round);
            boolean[] overwrites = schedule.overwrites(round);
            ProtocolThresholds.Source ifOverwritten =
                    peersTakeAtOnce && schedule.onlySwaps(round, overwrites, conflicts)
                            ? ProtocolThresholds.Source.SWAPPED
                            : ProtocolThresholds.Source.OVERWRITTEN;
            int roundEnd = all.size() + round.size();
            for (int i = 0; i < round.size(); i++) {
                int at = all.size() - first;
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
                all.add(new Instruction(placed, step.extent(), roundEnd, conflicts[i], source, makesResult[at]));
            }
        }
        if (slides) {
            allowSliding(all.subList(first, all.size()), first, schedule);
        }
    }

    /** Nothing passes a round that has a fence, and that round starts only in its turn. */
    private static void allowSliding(List<Instruction> own, int first, Schedule schedule) {
        List<int[]> dependencies = schedule.dependencies();
        int end = own.size();
        int nextFence = end;
        for (List<Step> round : schedule.rounds().reversed()) {
            int start = end - round.size();
            boolean fenced = round.stream().anyMatch(Step::isFence);
            for (int at = start; at < end; at++) {
                own.get(at).dependencies = IntStream.of(dependencies.get(at))
                        .map(index -> first + index)
                        .toArray();
                own.get(at).windowEnd = first + (fenced ? end : Math.min(nextFence, end + Schedule.STEPS_IN_FLIGHT));
            }
            nextFence = fenced ? start : nextFence;
            end = start;
        }
    }

    private Slice staged(Slice slice) {
        if (slice.area() == Area.INPUT) {
            return Slice.scratch(scratchChunks + slice.index(), slice);
        }
        return slice.area() == Area.OUTPUT ? Slice.scratch(scratchChunks + inputChunks + slice.index(), slice) : slice;
    }

    private static Instruction[] link(List<Instruction> all) {
        Instruction[] instructions = all.toArray(new Instruction[0]);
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
        return instructions;
    }
}
