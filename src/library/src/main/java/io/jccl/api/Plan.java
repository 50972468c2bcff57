package io.jccl.api;

import io.jccl.internal.plan.ProvedPlan;
import java.nio.file.Path;

/**
 * A collective written as an MSCCL++ execution plan or an MSCCL algorithm. Loading proves that it gives the right
 * result, with no deadlock or race. Immutable.
 *
 * {@snippet :
 * Plan plan = Plan.load(Path.of("allreduce.json"));
 * Span data = Span.of(new float[1024]);
 * world.execute(plan, data, data); // for a plan that works in place
 * }
 */
public interface Plan {
    /**
     * {@return the plan in this file, which is MSCCL's XML if its name ends in {@code .xml} and otherwise JSON} Loading
     * is local: each rank loads the plan for itself.
     *
     * @throws PlanException if the file is missing or malformed, or the plan cannot be proved
     */
    static Plan load(Path file) {
        return ProvedPlan.load(file);
    }

    /** {@return the plan's label} */
    String name();

    /** {@return the file's word for the collective, such as {@code allreduce}} */
    String collective();

    /** {@return the number of ranks that it is written for} */
    int ranks();

    /** {@return whether it must be called in place; if not, it may be called out of place} */
    boolean inPlace();
}
