package io.jccl.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Threads that start together. */
public final class Race {
    private Race() {}

    /** Runs the body once for each index, and throws what any of them threw. */
    public static void run(int threads, IntConsumer body) {
        java.util.concurrent.Phaser start = new java.util.concurrent.Phaser(threads);
        List<CompletableFuture<Void>> runs = IntStream.range(0, threads)
                .mapToObj(index -> CompletableFuture.runAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            body.accept(index);
                        },
                        task -> Thread.ofPlatform().daemon().start(task)))
                .toList();
        CompletableFuture<Void> all = CompletableFuture.allOf(runs.toArray(CompletableFuture<?>[]::new));
        runs.forEach(run -> {
            CompletableFuture<Void> _ = run.whenComplete((_, failure) -> {
                if (failure != null) {
                    all.completeExceptionally(failure);
                }
            });
        });
        all.orTimeout(60, TimeUnit.SECONDS).join();
    }

    /** Polls until the condition holds. */
    public static void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - start < 60_000_000_000L)
                    .as("it came true within a minute")
                    .isTrue();
            Thread.onSpinWait();
        }
    }
}
