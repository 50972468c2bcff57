package io.jccl.api;

import java.util.Arrays;
import java.util.List;

/**
 * An operation that is checked, compiled and bound to its memory, and can be started any number of times, like MPI's
 * persistent requests. {@link Communicator#prepare()} makes one. No method here blocks.
 *
 * {@snippet :
 * float[] gradients = new float[1000];
 * try (Prepared average = world.prepare().allReduce(Span.of(gradients), ReduceOp.AVG)) {
 *     for (int step = 0; step < 10; step++) {
 *         Arrays.fill(gradients, step);
 *         average.start().await();
 *     }
 * }
 * }
 */
public interface Prepared extends AutoCloseable {
    /**
     * Starts the operation on what its memory holds now, and returns the request. For a collective, each start is one
     * collective call, which every rank must make in the same order.
     *
     * @throws IllegalStateException if the previous start has not finished, or if this, its communicator or its arena
     *     is closed
     * @throws IllegalArgumentException if its memory <a href="Communicator.html#memory">conflicts</a> with a pending
     *     request's
     * @throws JcclException if the communicator is broken
     */
    Request start();

    /** Forbids further starts. A start that is under way still runs to its end. */
    @Override
    void close();

    /**
     * {@return one operation that starts all the parts, in order} If any of them cannot start, none does. Closing it
     * closes them.
     *
     * @throws IllegalArgumentException if a part is null or given twice, or the parts' memory <a
     *     href="Communicator.html#memory">conflicts</a>
     */
    static Prepared all(Prepared... parts) {
        return new AllPrepared(parts == null ? null : Arrays.asList(parts));
    }

    /**
     * {@return one operation that starts all the parts, in order} If any of them cannot start, none does. Closing it
     * closes them.
     *
     * @throws IllegalArgumentException if a part is null or given twice, or the parts' memory <a
     *     href="Communicator.html#memory">conflicts</a>
     */
    static Prepared all(List<Prepared> parts) {
        return new AllPrepared(parts);
    }
}
