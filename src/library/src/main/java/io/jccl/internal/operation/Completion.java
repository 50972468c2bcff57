package io.jccl.internal.operation;

import io.jccl.api.Status;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How one start of an operation ended. It is apart from the operation so that a prepared one can start again while
 * its earlier requests keep their outcomes. It changes only under its communicator's lock, and any thread may read it.
 */
public class Completion implements Awaited {
    /** Ordered by fences: a volatile store would wait for every store before it, those to a peer's memory too. */
    private boolean done;

    private boolean wanted;
    private boolean tested;
    private volatile @Nullable Thread waiter;
    private @Nullable Failure failure;
    private @Nullable Status status;
    private @Nullable Listener listener;

    @Override
    public final boolean isDone() {
        boolean seen = done;
        VarHandle.acquireFence();
        return seen;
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

    /** Null unless it is of a receive that was matched. */
    public final @Nullable Status matched() {
        return status;
    }

    public final void setMatched(Status message) {
        status = message;
    }

    /** Ends it, if it has not ended. A waiting thread may reuse one that succeeded at once, so change it no more. */
    public final void finish(@Nullable Failure outcome) {
        if (!done) {
            onFinishing();
            Listener toTell = listener;
            failure = outcome;
            VarHandle.releaseFence();
            done = true;
            // With no fence, a thread that is just falling asleep can be missed. Its first sleep is short for that
            // reason.
            if (waiter != null) {
                LockSupport.unpark(waiter);
            }
            if (toTell != null) {
                toTell.tell();
            }
        }
    }

    /** Runs just before other threads can see that it is done. */
    protected void onFinishing() {}

    public final boolean hasWaiter() {
        return waiter != null;
    }

    @Override
    public final void setWaiter(@Nullable Thread thread) {
        waiter = thread;
    }

    public final boolean isAwaitedBy(Thread thread) {
        return thread.equals(waiter);
    }

    /** Says that the program has looked, and found it pending. */
    public final void markTested() {
        wanted = true;
        tested = true;
    }

    /** Whether the program has looked since this was last asked. */
    final boolean takeTested() {
        boolean was = tested;
        tested = false;
        return was;
    }

    final Attention standingAttention() {
        return waiter != null ? Attention.WAITING : listener != null ? Attention.WATCHING : Attention.NONE;
    }

    /** Says that the program is asking for its outcome. Until then it may only be waiting to be cancelled. */
    public final void markWanted() {
        wanted = true;
    }

    public final boolean isWanted() {
        return wanted;
    }

    protected final @Nullable Listener listener() {
        return listener;
    }

    /** Only while it is pending. */
    public final void listen(Listener whenDone) {
        listener = whenDone;
    }

    /** Makes one that succeeded pending again, for another blocking call. */
    public final Completion reuse() {
        done = false;
        wanted = true;
        return this;
    }
}
