package io.jccl.internal.proxy;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.concurrent.Threads;
import io.jccl.internal.log.Log;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finishes requests while their owners compute or sleep. It starts on demand, and sleeps when nothing is pending. */
final class ProxyThread implements Runnable {

    private final Proxy proxy;
    private volatile @Nullable Thread thread;
    private volatile boolean asleep = true;
    private volatile boolean stopping;
    private volatile long idleTickNanos = Proxy.FOREVER;

    ProxyThread(Proxy proxy) {
        this.proxy = proxy;
    }

    void wake() {
        if (asleep) {
            startOrUnpark();
        }
    }

    boolean isCurrent() {
        return Thread.currentThread().equals(thread);
    }

    /** From now on it also ticks while nothing is pending, at least this often. */
    void tickEvery(long periodNanos) {
        synchronized (this) {
            if (periodNanos >= idleTickNanos && thread != null) {
                return;
            }
            idleTickNanos = Math.min(idleTickNanos, periodNanos);
        }
        startOrUnpark();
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
                thread = Threads.startDaemon("jccl-proxy", this);
            }
        }
    }

    // An operation that meets an error records it as its own failure. So what reaches this loop is mostly a full heap,
    // which may pass, and the thread must survive it.
    @Override
    public void run() {
        while (!stopping) {
            try {
                serve();
            } catch (OutOfMemoryError noMemory) {
                IdleStrategy.park(Durations.OUT_OF_MEMORY_RETRY_NANOS);
            } catch (RuntimeException | Error thrown) {
                Log.warnOnce("proxy", "the background thread met " + thrown + ", and goes on");
                IdleStrategy.park(Durations.OUT_OF_MEMORY_RETRY_NANOS);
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
                } else {
                    proxy.backgroundIdle.idle(now - lastMovedNanos);
                }
                continue;
            }
            if (now - lastBusyNanos < Durations.BACKGROUND_LINGER_NANOS) {
                IdleStrategy.park(proxy.backgroundIdle.maxParkNanos());
            } else {
                sleep();
            }
            lastMovedNanos = System.nanoTime();
        }
    }

    // A caller sets an agent busy and then reads `asleep`; this sets `asleep` and then reads busy. So at least one side
    // sees the other's write, and no wake-up is lost.
    private void sleep() {
        asleep = true;
        if (!proxy.isBusy() && !stopping) {
            Thread.interrupted();
            if (idleTickNanos == Proxy.FOREVER) {
                LockSupport.park();
            } else {
                LockSupport.parkNanos(idleTickNanos);
            }
        }
        asleep = false;
        if (idleTickNanos != Proxy.FOREVER && !stopping && !proxy.hasWaiter()) {
            proxy.poll();
        }
    }
}
