package io.jccl.internal.operation;

import io.jccl.internal.concurrent.Threads;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What follows an operation's end. It may block or call the library, so it gets a thread of its own. */
public abstract class Listener implements Runnable {
    private static final long RETRY_NANOS = 10_000_000;
    private static final AtomicBoolean VIRTUAL_THREADS_SET_UP = new AtomicBoolean();

    /** Those for which no thread could be made, in a list that needs no memory. */
    private static volatile @Nullable Listener untold;

    private @Nullable Listener nextUntold;

    // The first virtual thread sets up JDK classes, and dies before its task if the heap is full. So it runs early.
    protected Listener() {
        if (VIRTUAL_THREADS_SET_UP.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> {});
        }
    }

    /** It is called again if it runs out of memory. */
    protected abstract void onDone();

    public static boolean areAnyUntold() {
        return untold != null;
    }

    /** Tries again for one that has not been told. */
    public static void retry() {
        Listener listener = untold == null ? null : takeUntold();
        if (listener != null) {
            try {
                Threads.startDaemon("jccl-listener", listener);
            } catch (Error stillNoMemory) {
                keepUntold(listener);
            }
        }
    }

    final void tell() {
        try {
            Thread.startVirtualThread(this);
        } catch (Error noMemory) {
            keepUntold(this);
        }
    }

    @Override
    public final void run() {
        try {
            onDone();
        } catch (OutOfMemoryError noMemory) {
            LockSupport.parkNanos(RETRY_NANOS);
            tell();
        }
    }

    private static synchronized void keepUntold(Listener listener) {
        listener.nextUntold = untold;
        untold = listener;
    }

    private static synchronized @Nullable Listener takeUntold() {
        Listener first = untold;
        untold = first == null ? null : first.nextUntold;
        return first;
    }
}
