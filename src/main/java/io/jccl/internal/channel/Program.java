package io.jccl.internal.channel;

import io.jccl.internal.schedule.Schedule;
import io.jccl.internal.schedule.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A schedule in the form that the executor walks, with everything that does not depend on sizes worked out. */
public final class Program {
    final Instruction[][] rounds;
    final int widestRound;
    final int scratchChunks;
    final int inputChunks;
    final int outputChunks;

    public Program(Schedule schedule) {
        rounds = new Instruction[schedule.rounds().size()][];
        int widest = 0;
        for (int round = 0; round < rounds.length; round++) {
            rounds[round] = compile(schedule, schedule.rounds().get(round));
            widest = Math.max(widest, rounds[round].length);
        }
        widestRound = widest;
        scratchChunks = schedule.scratchChunks();
        inputChunks = schedule.role().inputChunks();
        outputChunks = schedule.role().outputChunks();
    }

    private static Instruction[] compile(Schedule schedule, List<Step> steps) {
        boolean[] conflicts = schedule.conflicts(steps);
        boolean[] overwrites = schedule.overwrites(steps);
        Map<Integer, Integer> lastSend = new HashMap<>();
        Map<Integer, Integer> lastReceive = new HashMap<>();
        Instruction[] moves = new Instruction[steps.size()];
        for (int i = 0; i < moves.length; i++) {
            Step step = steps.get(i);
            Integer previous = null;
            // Not a ternary, for the reason in Schedule.overwrites.
            if (step.sends()) {
                previous = lastSend.put(step.peer(), i);
            } else if (step.receives()) {
                previous = lastReceive.put(step.peer(), i);
            }
            moves[i] = new Instruction(
                    step, previous == null ? Instruction.FIRST_ON_LINK : previous, conflicts[i], overwrites[i]);
        }
        return moves;
    }
}
