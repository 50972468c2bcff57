package io.jccl.internal.proxy;

import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.concurrent.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A rank's threads for channels that run in parallel. A worker whose job is waiting for a peer switches to the next
 * job. Otherwise running jobs could fill the pool while they wait for a queued one, which would deadlock.
 */
public final class Workers {
    /** A channel, as a worker sees it. */
    public interface Job {
        Progress runSome();
    }

    /** Sized for many communicators, so that a worker need not allocate when it puts a job back. */
    private final Deque<Job> waiting = new ArrayDeque<>(256);

    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;

    /** Hands over a job, first growing the pool to {@code poolSize} threads. */
    public synchronized void submit(Job job, int poolSize) {
        while (threads.size() < poolSize) {
            threads.add(Threads.startDaemon("jccl-worker-" + (threads.size() + 1), this::work));
        }
        waiting.add(job);
        for (int i = 0; i < threads.size(); i++) {
            LockSupport.unpark(threads.get(i));
        }
    }

    void stop() {
        stopping = true;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
            Threads.join(thread);
        }
        threads.clear();
        stopping = false;
    }

    private void work() {
        Job job = null;
        long lastMovedNanos = 0;
        while (!stopping) {
            Progress progress = job == null ? Progress.DONE : job.runSome();
            long now = System.nanoTime();
            if (progress == Progress.IDLE) {
                IdleStrategy.SHARED_CORE.idle(now - lastMovedNanos);
                job = swap(job);
                continue;
            }
            if (progress == Progress.DONE) {
                job = swap(null);
            }
            if (job == null) {
                Thread.interrupted();
                LockSupport.park();
            }
            lastMovedNanos = System.nanoTime();
        }
    }

    private synchronized @Nullable Job swap(@Nullable Job unfinished) {
        if (unfinished != null) {
            waiting.add(unfinished);
        }
        return waiting.poll();
    }
}
