package io.jccl.internal.channel;

import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.concurrent.SpinLock;
import io.jccl.internal.proxy.Workers;
import org.jspecify.annotations.Nullable;

/** A channel that the caller runs itself, or lends to a worker for the length of one call. */
final class ChannelJob implements Workers.Job {
    final Channel channel;

    private final @Nullable ChannelTrace trace;
    private final SpinLock lock = new SpinLock();
    private volatile boolean lent;
    private @Nullable Throwable thrown;

    ChannelJob(Channel channel, @Nullable ChannelTrace trace) {
        this.trace = trace;
        this.channel = channel;
    }

    /** Returns false if the call is too short to have a window for this channel. */
    boolean begin(Call call) {
        if (trace != null) {
            trace.begin(call.compiled());
        }
        return channel.begin(call);
    }

    void lend(Workers workers, int poolSize) {
        lent = true;
        workers.submit(this, poolSize);
    }

    /** For the caller. What a worker met is thrown here, so that failures come in channel order. */
    Progress progress(int spins) {
        if (lent) {
            return Progress.IDLE;
        } else if (thrown instanceof Error error) {
            throw error;
        } else if (thrown instanceof RuntimeException exception) {
            throw exception;
        }
        return run(spins);
    }

    @Override
    public Progress runSome() {
        if (!lock.tryLock()) {
            return Progress.IDLE;
        }
        try {
            Progress progress = lent ? run(0) : null;
            if (progress == Progress.DONE) {
                lent = false;
            }
            return progress == null ? Progress.DONE : progress;
        } catch (RuntimeException | Error failure) {
            thrown = failure;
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

    private Progress run(int spins) {
        return trace == null ? channel.progress(spins) : trace.progress(channel);
    }
}
