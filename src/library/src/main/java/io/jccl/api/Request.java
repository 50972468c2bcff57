package io.jccl.api;

import io.jccl.internal.engine.Requests;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has been started. Until it has finished, do not change the memory that it sends, use the memory
 * that it receives into, or close their arenas. A background thread keeps it moving while the program computes.
 *
 * {@snippet :
 * float[] gradients = new float[1000];
 * Request request = world.async().allReduce(Span.of(gradients), ReduceOp.SUM);
 * // Work that does not touch gradients goes here.
 * request.await();
 * }
 *
 * <p>Await every request before closing its communicator. Collectives finish in call order, so awaiting the last counts
 * for them all.
 *
 * <p>If the operation has <a href="Communicator.html#failures">failed</a>, the methods that await it, test it or read
 * its status throw its {@link JcclException}. An interrupt does not end a wait, and the thread's flag stays set.
 * Awaiting in the body of a {@link Communicator#group} throws {@link IllegalStateException}.
 */
public interface Request {
    /** Blocks until the operation has finished. */
    void await();

    /**
     * Blocks for at most {@code limit}, and returns whether the operation has finished. If not, it goes on, and can be
     * awaited again.
     */
    boolean await(Duration limit);

    /** Makes some progress without blocking, and returns whether the operation has finished. */
    boolean test();

    /**
     * {@return what a finished receive received}
     *
     * @throws IllegalStateException if this is not a receive, has not finished, or was cancelled
     */
    Status status();

    /**
     * Cancels a receive that no message has matched yet, and returns whether it did. The request then counts as
     * finished. Sends and collectives cannot be cancelled.
     */
    boolean cancel();

    /**
     * {@return a future that completes or fails with the operation} Its callbacks may block, and may call the library.
     * Taking it counts as awaiting the request. Cancelling it does not cancel the operation.
     */
    CompletableFuture<Void> toFuture();

    /** Blocks until all have finished, skipping nulls, and then throws the first failure in the order given. */
    static void awaitAll(@Nullable Request... requests) {
        Requests.awaitAll(Requests.listOf(requests));
    }

    /** Blocks until all have finished, skipping nulls, and then throws the first failure in the order given. */
    static void awaitAll(List<? extends @Nullable Request> requests) {
        Requests.awaitAll(requests);
    }

    /**
     * Blocks until one has finished, and returns the lowest index of a finished one, or -1 if all are null. If that one
     * failed, it throws. Set its entry to null before calling again, or it is returned again.
     */
    static int awaitAny(@Nullable Request... requests) {
        return Requests.awaitAny(Requests.listOf(requests));
    }

    /**
     * Blocks until one has finished, and returns the lowest index of a finished one, or -1 if all are null. If that one
     * failed, it throws. Set its entry to null before calling again, or it is returned again.
     */
    static int awaitAny(List<? extends @Nullable Request> requests) {
        return Requests.awaitAny(requests);
    }
}
