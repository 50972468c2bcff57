package io.jccl.mpicore;

import io.jccl.api.JcclException;
import io.jccl.api.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The requests that the program has freed while they were pending. They go on, and nobody waits for them. */
final class FreedRequests {
    /** How long {@code Finalize} leaves for messages that are still on their way to freed receives. */
    private static final long GRACE_NANOS = 250_000_000;

    /** Each freed receive, with a future that completes once its finishing step has run. */
    private static final Map<Request, CompletableFuture<?>> RECEIVES = new ConcurrentHashMap<>();

    private FreedRequests() {}

    static void add(CommBacking comm, List<Request> parts, boolean receives, @Nullable Runnable afterwards) {
        CompletableFuture<?> concluded = CompletableFuture.allOf(
                        parts.stream().map(Request::toFuture).toArray(CompletableFuture[]::new))
                .handle((_, _) -> conclude(comm, parts, afterwards));
        if (receives) {
            RECEIVES.put(parts.getFirst(), concluded);
            CompletableFuture<?> _ = concluded.whenComplete((_, _) -> RECEIVES.remove(parts.getFirst()));
        }
    }

    /** For when every rank has made its last send. Finishes the receives that have a message, and withdraws the rest. */
    static void settle() {
        long startNanos = System.nanoTime();
        for (Map.Entry<Request, CompletableFuture<?>> entry : RECEIVES.entrySet()) {
            Request receive = entry.getKey();
            try {
                if (!receive.await(Duration.ofNanos(GRACE_NANOS - (System.nanoTime() - startNanos)))
                        && !receive.cancel()) {
                    receive.await();
                }
                entry.getValue().join();
            } catch (JcclException keptByItsConclusion) {
                entry.getValue().join();
            }
        }
    }

    private static boolean conclude(CommBacking comm, List<Request> parts, @Nullable Runnable afterwards) {
        try {
            Request.awaitAll(parts);
            if (afterwards != null) {
                afterwards.run();
            }
        } catch (Fault | JcclException failure) {
            // Finalize itself fails the sends that nobody has received.
            if (Session.isRunning()) {
                LateFailures.keepForFinalize(comm, failure);
            }
        } catch (IllegalStateException withdrawn) {
            // A receive that settle has withdrawn has no status for its finishing step.
        }
        comm.release();
        return true;
    }
}
