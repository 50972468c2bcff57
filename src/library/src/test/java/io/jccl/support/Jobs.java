package io.jccl.support;

import io.jccl.Jccl;
import io.jccl.api.Config;
import io.jccl.api.RankBody;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.bootstrap.ThreadJob;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Ranks in threads, each with its own configuration. */
public final class Jobs {
    /** With this, a test that would hang fails instead. */
    public static final Config DEADLINE = Config.defaults().with("timeout", "60s");

    private Jobs() {}

    public static void run(int ranks, RankBody body) {
        Jccl.runInThreads(ranks, DEADLINE, body);
    }

    public static void run(int ranks, IntFunction<Config> configOfRank, RankBody body) {
        ThreadJob.run(ThreadTransport.connect(ranks), rank -> Settings.resolve(configOfRank.apply(rank)), body);
    }

    /** Runs the body under each algorithm that a collective has. */
    public static void runEachAlgorithm(Collective collective, int ranks, Config config, RankBody body) {
        for (Algorithm algorithm : Catalog.of(collective)) {
            Jccl.runInThreads(ranks, config.with("algorithm", algorithm.name()), body);
        }
    }

    /** Runs jobs that mostly sleep side by side, and throws the first failure. */
    public static void together(Runnable... jobs) {
        CompletableFuture.allOf(Stream.of(jobs)
                        .map(job -> CompletableFuture.runAsync(job, Thread.ofPlatform()::start))
                        .toArray(CompletableFuture[]::new))
                .join();
    }
}
