package io.jccl.internal.operation;

import io.jccl.internal.concurrent.IntrusiveList;
import org.jspecify.annotations.Nullable;

/** A collective, send or receive from its start to its end. It changes only under its communicator's lock. */
public abstract class Operation<T extends Operation<T>> extends IntrusiveList.Item<T> {
    private static final long NOT_YET_SEEN = Long.MIN_VALUE;
    private static final Completion NEVER_STARTED = new Completion();

    private Completion completion = NEVER_STARTED;
    private long firstSeenNanos = NOT_YET_SEEN;

    /** Whether the user's memory can still be reached. */
    public abstract boolean isMemoryAlive();

    /** The size of the user's data. */
    public abstract long payloadBytes();

    /** Makes it pending, ready to be submitted. It may be started again once it has ended. */
    public void start(Completion outcome) {
        completion = outcome;
        firstSeenNanos = NOT_YET_SEEN;
    }

    /** Of its latest start. */
    public final Completion completion() {
        return completion;
    }

    public final boolean isDone() {
        return completion.isDone();
    }

    public final void finish(@Nullable Failure outcome) {
        completion.finish(outcome);
    }

    /** How long it has waited, counted from the first time that it was asked, so that starting reads no clock. */
    public final long waitedNanos(long nowNanos) {
        if (firstSeenNanos == NOT_YET_SEEN) {
            firstSeenNanos = nowNanos;
        }
        return nowNanos - firstSeenNanos;
    }
}
