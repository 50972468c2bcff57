package io.jccl.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.support.Race;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SpinLockTest {
    private final SpinLock lock = new SpinLock();
    private long count;

    @Test
    void oneThreadIsInsideAtATime() {
        AtomicLong entries = new AtomicLong();
        Race.run(4, thread -> {
            for (int i = 0; i < 200_000; i++) {
                if (thread % 2 == 0) {
                    lock.lock();
                } else if (!lock.tryLock()) {
                    continue;
                }
                long seen = count;
                entries.incrementAndGet();
                count = seen + 1;
                lock.unlock();
            }
        });
        assertThat(count).isEqualTo(entries.get()).isGreaterThanOrEqualTo(400_000);
    }

    @Test
    void itsHolderIsRefusedRatherThanLeftWaiting() {
        lock.lock();
        assertThat(lock.tryLock()).isFalse();
        assertThatThrownBy(lock::lock).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aWaiterKeepsItsInterrupt() throws InterruptedException {
        AtomicBoolean kept = new AtomicBoolean();
        lock.lock();
        Thread waiter = Thread.ofPlatform().start(() -> {
            Thread.currentThread().interrupt();
            lock.lock();
            kept.set(Thread.interrupted());
        });
        Race.await(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        lock.unlock();
        waiter.join();
        assertThat(kept).isTrue();
    }
}
