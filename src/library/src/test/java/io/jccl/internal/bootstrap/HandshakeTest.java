package io.jccl.internal.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jccl.api.MismatchException;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandshakeTest {
    private static final Handshake.Build USUAL = new Handshake.Build(7, "1.0");
    private static final Handshake.Build FAT_JAR = new Handshake.Build(7, "");

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5, 8})
    void everyRankHearsOfOneThatDiffers(int ranks) {
        for (int odd = 0; odd < ranks; odd++) {
            int culprit = odd;
            for (Handshake.Build other : List.of(new Handshake.Build(8, "1.0"), new Handshake.Build(7, "1.1"))) {
                assertThat(failures(ranks, rank -> rank == culprit ? other : USUAL))
                        .allSatisfy(thrown -> assertThat(thrown)
                                .isInstanceOf(MismatchException.class)
                                .hasMessageContainingAll("different versions", other.describe(culprit)));
            }
        }
    }

    @Test
    void aFatJarFitsAnyVersionButHidesNoConflict() {
        assertThat(failures(5, rank -> rank % 2 == 0 ? FAT_JAR : USUAL)).containsOnlyNulls();
        assertThat(failures(6, rank -> rank == 1 ? USUAL : rank == 4 ? new Handshake.Build(7, "1.1") : FAT_JAR))
                .doesNotContainNull();
    }

    @Test
    void aRankThatBeginsWithSomethingElseIsNamed() {
        List<Transport> transports = ThreadTransport.connect(4);
        transports.get(1).sender(0, 1).start(Arena.global().allocate(48).address(), 48);
        assertThat(catchThrowable(() -> Handshake.run(transports.getFirst(), USUAL)))
                .hasMessageContaining("rank 1 has jccl with protocol 1");
    }

    private static List<Throwable> failures(int ranks, IntFunction<Handshake.Build> buildOfRank) {
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            return ThreadTransport.connect(ranks).stream()
                    .map(transport -> CompletableFuture.supplyAsync(
                            () -> catchThrowable(() -> Handshake.run(transport, buildOfRank.apply(transport.rank()))),
                            pool))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        }
    }
}
