package io.jccl.internal.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.api.Config;
import io.jccl.api.Request;
import io.jccl.internal.engine.Network;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.transport.ThreadLevel;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.transport.threads.ThreadTransport;
import io.jccl.support.Warnings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class SlowCallTest {
    /** The clock is an argument of the watch, so a minute need not really pass. */
    @Test
    void oneWarningNamesTheCallAndTheRanksNotHeardFrom() {
        List<Transport> transports = ThreadTransport.connect(2);
        Settings settings = Settings.resolve(Config.defaults());
        CountDownLatch warned = new CountDownLatch(1);
        CompletableFuture<Void> late =
                CompletableFuture.runAsync(() -> ThreadJob.run(transports.subList(1, 2), _ -> settings, world -> {
                    warned.await();
                    world.barrier();
                }));
        Network network =
                new Network(transports.getFirst(), new io.jccl.internal.proxy.Proxy(ThreadLevel.ONE_THREAD), true);
        Request barrier = new Bootstrap(network, _ -> {})
                .open(new RootCommunicator(network, _ -> {}), settings, transports.getFirst())
                .async()
                .barrier();

        CompletableFuture<Void> _ = barrier.toFuture();
        List<String> lines;
        try (Warnings warnings = new Warnings()) {
            long start = System.nanoTime();
            for (int quarter = 0; quarter < 4 * 7200; quarter++) {
                long nowNanos = start + quarter * 250_000_000L;
                network.engines().forEach(engine -> engine.tick(nowNanos));
            }
            lines = warnings.lines();
        } finally {
            warned.countDown();
        }
        barrier.await();
        Shutdown.leave(List.of(network), "returned");
        late.join();
        assertThat(lines)
                .singleElement()
                .asString()
                .contains("60.3 s in collective 1, barrier(); not heard from: rank 1");
    }
}
