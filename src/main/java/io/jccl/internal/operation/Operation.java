package io.jccl.internal.operation;

import io.jccl.internal.concurrent.IntrusiveList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A collective, send or receive from its start to its end. It changes only under its communicator's lock. */
public abstract class Operation<T extends Operation<T>> extends IntrusiveList.Item<T> implements Awaited {
    private static final long NOT_YET_SEEN = Long.MIN_VALUE;

    private final AtomicBoolean done = new AtomicBoolean();
    private volatile boolean wanted;
    private @Nullable Failure failure;
    private @Nullable Runnable listener;
    private long firstSeenNanos = NOT_YET_SEEN;

    /** Whether the user's memory can still be reached. */
    public abstract boolean isMemoryAlive();

    @Override
    public final boolean isDone() {
        return done.getAcquire();
    }

    /** Null if it succeeded. Only once it is done. */
    public final @Nullable Failure failure() {
        return failure;
    }

    public final void throwIfFailed() {
        if (failure != null) {
            throw failure.toException();
        }
    }

    /** Ends it, if it has not ended. A waiting thread may reuse one that succeeded at once, so touch it no more. */
    public final void finish(@Nullable Failure outcome) {
        if (!done.getPlain()) {
            Runnable toTell = listener;
            failure = outcome;
            done.setRelease(true);
            if (toTell != null) {
                // A listener may block or call the library, so it must not run inside the proxy.
                Thread.startVirtualThread(toTell);
            }
        }
    }

    /** Says that the program is asking for its outcome. Until then it may only be waiting to be cancelled. */
    public final void markWanted() {
        if (!wanted) {
            wanted = true;
        }
    }

    public final boolean isWanted() {
        return wanted;
    }

    /** Only while it is pending. */
    public final void listen(Runnable whenDone) {
        listener = whenDone;
    }

    /** How long it has waited, counted from the first time that it was asked, so that starting reads no clock. */
    public final long waitedNanos(long nowNanos) {
        if (firstSeenNanos == NOT_YET_SEEN) {
            firstSeenNanos = nowNanos;
        }
        return nowNanos - firstSeenNanos;
    }

    /** Makes a successful operation pending again. */
    protected final void rearm() {
        done.setPlain(false);
        firstSeenNanos = NOT_YET_SEEN;
    }
}
