package io.jccl.api;

/** What each rank does under {@code Jccl.runInThreads}. */
@FunctionalInterface
public interface RankBody {
    /**
     * Runs one rank. The communicator is closed afterwards.
     *
     * @throws Exception to end the other ranks and fail the run
     */
    void run(Communicator world) throws Exception;
}
