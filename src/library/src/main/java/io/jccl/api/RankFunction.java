package io.jccl.api;

import org.jspecify.annotations.Nullable;

/**
 * What each rank works out under {@code Jccl.callInThreads}.
 *
 * @param <T> a rank's result
 */
@FunctionalInterface
public interface RankFunction<T extends @Nullable Object> {
    /**
     * Runs one rank, and returns its result. The communicator is closed afterwards.
     *
     * @throws Exception to end the other ranks and fail the run
     */
    T call(Communicator world) throws Exception;
}
