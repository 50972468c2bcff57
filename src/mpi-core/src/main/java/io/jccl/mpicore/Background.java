package io.jccl.mpicore;

import io.jccl.api.Communicator;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs one communicator's non-blocking collectives that jccl has no request for, each on a thread and a duplicate of its own. */
final class Background {
    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    /**
     * Runs the task in a new thread, on a duplicate of the communicator. The duplicate is made as a subset of all
     * ranks, which is outside the order of collectives, so the program can go on making calls meanwhile. Ranks match
     * such subsets by their order, so each task waits for the one before.
     */
    synchronized <T> CompletableFuture<T> onDuplicate(Communicator original, Function<Communicator, T> task) {
        CompletableFuture<T> next = last.handleAsync(
                (_, _) -> task.apply(
                        original.subset(IntStream.range(0, original.size()).toArray())),
                Thread.ofPlatform().daemon().name("jccl-mpi-collective")::start);
        // Keep only the fact that the task has ended, so that its result can be garbage collected.
        last = next.handle((_, _) -> true);
        return next;
    }

    /**
     * Makes the call complete when the task does. The task sends this rank an empty message, whose receive is an
     * ordinary request that can be awaited together with others.
     */
    static void track(Translation call, CompletableFuture<?> task) {
        Communicator self = Session.world().communicator().subset(Session.worldRank());
        Span nothing = Span.of(new byte[0]);
        call.track(self.async().recv(nothing, 0, 0));
        CompletableFuture<?> _ = task.whenComplete((_, _) -> self.send(nothing, 0, 0));
        call.afterwards(() -> {
            self.close();
            result(task);
        });
    }

    /** Waits for the task, and throws what it threw. */
    static <T> T result(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof JcclException cause
                    ? cause
                    : new JcclException(String.valueOf(failure.getCause()), failure.getCause());
        }
    }
}
