package io.jccl.internal.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.api.AbortedException;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransportAllGatherTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8, 13})
    void everyRankGetsBlocksOfAnyLength(int ranks) {
        byte[][] blocks = new byte[ranks][];
        Random random = new Random(ranks);
        for (int rank = 0; rank < ranks; rank++) {
            blocks[rank] = new byte[rank % 3 * 20_000];
            random.nextBytes(blocks[rank]);
        }

        assertThat(onEachRank(
                        ranks, transport -> new TransportAllGather(transport).allGather(blocks[transport.rank()])))
                .allSatisfy(gathered -> assertThat(gathered).isDeepEqualTo(blocks));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void aRankThatFailsInInitTellsTheOthersWhy(int ranks, @TempDir Path folder) {
        Settings missingFile =
                Settings.only(Setting.TUNING, folder.resolve("absent.json").toString());

        List<Throwable> thrown = onEachRank(
                ranks,
                transport -> catchThrowable(() -> new ExternalMpi(ThreadLevel.MULTIPLE)
                        .open(() -> transport, transport.rank() == 1 ? missingFile : Settings.defaults())));

        for (int rank = 0; rank < ranks; rank++) {
            assertThat(thrown.get(rank)).hasMessageContaining("absent.json");
            if (rank != 1) {
                assertThat(thrown.get(rank))
                        .isInstanceOf(AbortedException.class)
                        .hasMessageStartingWith("rank 1 failed in init");
            }
        }
    }

    private static <T> List<T> onEachRank(int ranks, Function<Transport, T> body) {
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            List<CompletableFuture<T>> results = ThreadTransport.connect(ranks).stream()
                    .map(transport -> CompletableFuture.supplyAsync(() -> body.apply(transport), pool))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        }
    }
}
