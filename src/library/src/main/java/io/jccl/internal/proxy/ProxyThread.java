package io.jccl.internal.proxy;

import io.jccl.internal.concurrent.Backoff;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.log.Log;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finishes requests while their owners compute or sleep. It starts on demand, and sleeps when nothing is pending. */
final class ProxyThread {
    /** Waking a thread costs its waker microseconds, so this one dozes a while in case another request follows. */
    private static final long DOZE_NANOS = 10_000_000;

    /** How long it stays awake for a peer's reply. Its core may be the program's, so that is brief. */
    private static final long ALERT_NANOS = 20_000;

    private final Proxy proxy;
    private volatile @Nullable Thread thread;
    private volatile boolean asleep = true;
    private volatile boolean stopping;

    ProxyThread(Proxy proxy) {
        this.proxy = proxy;
    }

    void wake() {
        if (asleep) {
            startOrUnpark();
        }
    }

    synchronized void stop() {
        Thread running = thread;
        if (running != null) {
            stopping = true;
            LockSupport.unpark(running);
            Threads.join(running);
            thread = null;
            stopping = false;
            asleep = true;
        }
    }

    private void startOrUnpark() {
        Thread running = thread;
        if (running != null) {
            LockSupport.unpark(running);
            return;
        }
        synchronized (this) {
            if (thread == null) {
                thread = Threads.startDaemon("jccl-proxy", this::run);
            }
        }
    }

    // Work that meets an error fails itself. What is left is this thread's own lack of memory, which may pass.
    private void run() {
        while (!stopping) {
            try {
                serve();
            } catch (OutOfMemoryError noMemory) {
                LockSupport.parkNanos(DOZE_NANOS);
            } catch (RuntimeException | Error thrown) {
                Log.warnOnce("proxy", "the background thread met " + thrown + ", and goes on");
                LockSupport.parkNanos(DOZE_NANOS);
            }
        }
    }

    private void serve() {
        asleep = false;
        long lastBusyNanos = System.nanoTime();
        long lastMovedNanos = lastBusyNanos;
        while (!stopping) {
            long now = System.nanoTime();
            boolean busy = proxy.isBusy();
            lastBusyNanos = busy ? now : lastBusyNanos;
            if (busy && !proxy.hasWaiter()) {
                if (proxy.poll()) {
                    lastMovedNanos = System.nanoTime();
                } else if (now - lastMovedNanos > ALERT_NANOS) {
                    Backoff.park(now - lastMovedNanos, proxy.longestParkNanos());
                }
                continue;
            }
            if (now - lastBusyNanos < DOZE_NANOS) {
                LockSupport.parkNanos(proxy.longestParkNanos());
            } else {
                sleep();
            }
            lastMovedNanos = System.nanoTime();
        }
    }

    // Wakers set an agent busy and then read the flag; this sets the flag and then looks. One must see the other.
    private void sleep() {
        asleep = true;
        if (!proxy.isBusy() && !stopping) {
            Thread.interrupted();
            LockSupport.park();
        }
        asleep = false;
    }
}
