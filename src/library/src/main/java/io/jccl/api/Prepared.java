package io.jccl.api;

import java.util.Arrays;
import java.util.List;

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

    /** {@return one operation that starts these in order, or none if any cannot start, and that closes them} */
    static Prepared all(Prepared... parts) {
        return new AllPrepared(parts == null ? null : Arrays.asList(parts));
    }

    /** {@return one operation that starts these in order, or none if any cannot start, and that closes them} */
    static Prepared all(List<Prepared> parts) {
        return new AllPrepared(parts);
    }
}
