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
    /**
     * Published with fences instead of being volatile: a volatile store would wait for all earlier stores, including
     * slow ones to a peer's shared memory.
     */
    private boolean done;

    private boolean wanted;
    private boolean tested;
    private boolean waiterMayLeave;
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

    /** Why the operation failed; null if it succeeded. Valid only once it is done. */
    public final @Nullable Failure failure() {
        return failure;
    }

    public final void throwIfFailed() {
        if (failure != null) {
            throw failure.toException();
        }
    }

    /** The status of the message that a receive matched; null for any other operation, and before a match. */
    public final @Nullable Status matched() {
        return status;
    }

    public final void setMatched(Status message) {
        status = message;
    }

    /**
     * Marks it done, unless it already is. The caller must not touch it afterwards, because a waiting thread may reuse
     * it at once.
     */
    public final void finish(@Nullable Failure outcome) {
        if (!done) {
            onFinishing();
            Listener toTell = listener;
            failure = outcome;
            VarHandle.releaseFence();
            done = true;
            // There is no full fence here, so this can miss a thread that is just about to park.
            // That is why a waiter's first sleep is short.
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

    /** Says whether the next wait could end although the operation does not, as one with a time limit does. */
    public final void setWaiterMayLeave(boolean mayLeave) {
        waiterMayLeave = mayLeave;
    }

    /** The thread that waits for it and will not give up, if there is one. */
    public final @Nullable Thread blockedThread() {
        Thread thread = waiter;
        return waiterMayLeave ? null : thread;
    }

    /** Records that the program tested the operation, and found it pending. */
    public final void markTested() {
        wanted = true;
        tested = true;
    }

    /** Whether the program has tested the operation since the last call of this method. */
    final boolean takeTested() {
        boolean was = tested;
        tested = false;
        return was;
    }

    final Attention standingAttention() {
        return waiter != null ? Attention.WAITING : listener != null ? Attention.WATCHING : Attention.NONE;
    }

    /**
     * Records that the program wants the outcome. Until then, the operation may be a receive that it means to cancel.
     */
    public final void markWanted() {
        wanted = true;
    }

    public final boolean isWanted() {
        return wanted;
    }

    protected final @Nullable Listener listener() {
        return listener;
    }

    /** Sets the listener to run when it is done. Call this only while it is pending. */
    public final void listen(Listener whenDone) {
        listener = whenDone;
    }

    /** Resets a completion that succeeded to pending, for the next blocking call. */
    public final Completion reuse() {
        done = false;
        wanted = true;
        return this;
    }
}
