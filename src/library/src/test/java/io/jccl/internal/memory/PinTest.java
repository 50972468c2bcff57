package io.jccl.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever goes wrong on the way into an upcall, or inside it, must come back as an exception and not end the JVM. */
class PinTest {
    private int overflows;
    private int runs;

    @Test
    void whatTheWorkThrowsReachesItsCaller() {
        try (Arena arena = Arena.ofShared()) {
            List<Region> held = List.of(Region.of(arena.allocate(8)));
            assertThatThrownBy(() -> Pin.runKeepingOpen(held, List.of(), arena::close))
                    .isInstanceOf(IllegalStateException.class);
            assertThat(arena.scope().isAlive()).isTrue();
        }
    }

    @Test
    void aFullStackOverflowsOutsideTheUpcall() throws InterruptedException {
        try (Arena arena = Arena.ofShared()) {
            List<Region> held = List.of(Region.of(arena.allocate(8)));
            Runnable work = () -> runs++;
            Runnable pin = () -> Pin.runKeepingOpen(held, List.of(), work);
            pin.run();
            Runnable atEveryDepth = () -> {
                for (int i = 0; i < 20; i++) {
                    runFromTheDeepest(pin);
                }
            };
            Thread.ofPlatform().stackSize(256 << 10).start(atEveryDepth).join();
            assertThat(overflows).isPositive();
            assertThat(runs).isGreaterThan(1000);
        }
    }

    @SuppressWarnings("InfiniteRecursion") // It is meant to overflow.
    private void runFromTheDeepest(Runnable pin) {
        try {
            runFromTheDeepest(pin);
        } catch (StackOverflowError bottom) {
            overflows++;
        }
        pin.run();
    }
}
