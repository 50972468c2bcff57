package io.jccl.internal.channel;

import io.jccl.internal.schedule.Area;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Slice;
import io.jccl.internal.schedule.Step;
import java.util.HashMap;
import java.util.Map;

/** Moves a program's partial sums of halves to wide scratch. This works only if nothing but reductions reads those sums. */
final class WideSums {
    private final Role role;
    private final Map<Integer, Slice> partialSumsByLocation = new HashMap<>();
    private int endChunk;

    WideSums(Role role, int firstChunk) {
        this.role = role;
        this.endChunk = firstChunk;
    }

    /** Returns the step with its partial sums moved. Call it for each step that reduces, in program order. */
    Step place(Step step, boolean makesResult) {
        Slice left = current(step.left());
        Slice right = current(step.right());
        Slice target = step.target();
        int location = role.location(target, 0);
        if (makesResult) {
            partialSumsByLocation.remove(location);
        } else {
            target = current(target);
            if (target.area() != Area.WIDE_SCRATCH) {
                target = new Slice(Area.WIDE_SCRATCH, endChunk, target.width(), null);
                endChunk += 2 * target.width();
                partialSumsByLocation.put(location, target);
            }
        }
        return new Step(step.kind(), step.peer(), left, right, target);
    }

    /** Where the scratch that it has used ends. */
    int endChunk() {
        return endChunk;
    }

    // An input may share its memory with the output, but it is never a partial sum.
    private Slice current(Slice slice) {
        return slice.area() == Area.INCOMING || slice.area() == Area.INPUT
                ? slice
                : partialSumsByLocation.getOrDefault(role.location(slice, 0), slice);
    }
}
