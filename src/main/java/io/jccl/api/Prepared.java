package io.jccl.api;

/** An operation that is checked, compiled and bound to its memory, and can be started any number of times. */
public interface Prepared extends AutoCloseable {
    /**
     * Starts the operation on what its memory holds now, and returns the request. It takes its place in call order.
     *
     * @throws IllegalStateException if the start before this one has not finished, or after {@link #close()}
     */
    Request start();

    /** Forbids further starts. One that is under way runs on. */
    @Override
    void close();
}
