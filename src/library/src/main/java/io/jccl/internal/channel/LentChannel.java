package io.jccl.internal.channel;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.proxy.Workers;
import java.util.BitSet;

/** A channel while a worker runs it. The queue leaves it alone until its work has ended, or it is recalled. */
final class LentChannel implements Workers.Job {
    private final Channel channel;
    private final SpinLock lock = new SpinLock();
    private volatile boolean lent;

    LentChannel(Channel channel) {
        this.channel = channel;
    }

    void lend(Workers workers, int poolSize) {
        lent = true;
        workers.submit(this, poolSize);
    }

    boolean isLent() {
        return lent;
    }

    /** The channel's awaited peers; none if its worker is inside it just now. */
    BitSet awaitedPeers() {
        if (!lock.tryLock()) {
            return new BitSet();
        }
        try {
            return channel.awaitedPeers();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public Progress runSome() {
        if (!lock.tryLock()) {
            return Progress.IDLE;
        }
        try {
            if (!lent) {
                return Progress.DONE;
            }
            boolean moved = channel.progress(0);
            if (!channel.isEmpty() && !channel.hasFault()) {
                return moved ? Progress.MOVED : Progress.IDLE;
            }
            lent = false;
            return Progress.DONE;
        } catch (RuntimeException | Error thrown) {
            // Hand the channel back. The queue's own thread then runs it,
            // and fails the call if the error happens again.
            lent = false;
            return Progress.DONE;
        } finally {
            lock.unlock();
        }
    }

    /** Takes the channel back from its worker, if it has one. */
    void recall() {
        lock.lock();
        lent = false;
        lock.unlock();
    }
}
