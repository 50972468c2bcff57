package io.jccl.api;

import io.jccl.internal.engine.Requests;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has been started. Its memory belongs to the library until it has finished.
 *
 * <p>A failed operation throws from whichever method sees it. Waits go on through an interrupt and keep the flag.
 */
public interface Request {
    /** Waits until the operation has finished. */
    void await();

    /** Waits at most {@code limit}, and returns whether the operation has finished. Running out breaks nothing. */
    boolean await(Duration limit);

    /** Makes some progress, and returns whether the operation has finished. */
    boolean test();

    /**
     * {@return what a finished receive received}
     *
     * @throws IllegalStateException if this is not a receive, has not finished, or was cancelled
     */
    Status status();

    /** Withdraws a receive that is not yet matched, which then counts as finished, and returns whether it did. */
    boolean cancel();

    /** {@return a future that completes with the operation} Its callbacks may block, and may call the library. */
    CompletableFuture<Void> toFuture();

    /** Waits for all of them, skipping nulls, then throws the first failure in the order given. */
    static void awaitAll(@Nullable Request... requests) {
        Requests.awaitAll(Requests.listOf(requests));
    }

    /** Waits for all of them, skipping nulls, then throws the first failure in the order given. */
    static void awaitAll(List<? extends @Nullable Request> requests) {
        Requests.awaitAll(requests);
    }

    /** Waits until one has finished, and returns the lowest finished index, or -1 if all are null. */
    static int awaitAny(@Nullable Request... requests) {
        return Requests.awaitAny(Requests.listOf(requests));
    }

    /** Waits until one has finished, and returns the lowest finished index, or -1 if all are null. */
    static int awaitAny(List<? extends @Nullable Request> requests) {
        return Requests.awaitAny(requests);
    }
}
