package io.jccl.api;

/**
 * A number that all ranks of a communicator share, from {@link Communicator#counter}. It hands out work without a master:
 *
 * {@snippet :
 * try (Counter next = world.counter(0)) {
 *     for (long task = next.getAndAdd(1); task < 100; task = next.getAndAdd(1)) {
 *         IO.println("rank " + world.rank() + " takes task " + task);
 *     }
 * }
 * }
 *
 * <p>On one host it lies in shared memory. On several, rank 0 keeps it, and jccl's background thread answers for it. Closing the
 * communicator closes its counters; on rank 0 of several hosts, that waits until the other ranks have closed theirs.
 */
public interface Counter extends AutoCloseable {
    /**
     * Adds to the number, and returns what it was before. That is atomic over all ranks and threads, and is not collective: it
     * blocks for at most a round trip to rank 0, whatever the other ranks are doing. The sum wraps around, as a {@code long}'s does.
     *
     * @throws IllegalStateException if this rank has closed the counter
     * @throws JcclException if rank 0 has failed
     */
    long getAndAdd(long delta);

    /** Ends this rank's use of it, without waiting. Other ranks may go on using it. */
    @Override
    void close();
}
