package io.jccl.internal.operation;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.concurrent.Threads;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A callback for when an operation ends. It may block or call the library, so it runs on a thread of its own. */
public abstract class Listener implements Runnable {
    private static final AtomicBoolean VIRTUAL_THREADS_SET_UP = new AtomicBoolean();

    /**
     * Listeners whose thread could not be started for lack of memory. They are linked through themselves, so adding one
     * allocates nothing.
     */
    private static volatile @Nullable Listener untold;

    private @Nullable Listener nextUntold;

    // The JVM's first virtual thread initialises JDK classes, and if the heap is full it dies before running its task.
    // So start one now, while there is memory.
    protected Listener() {
        if (VIRTUAL_THREADS_SET_UP.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> {});
        }
    }

    /** The callback. It is called again if it throws {@link OutOfMemoryError}, so it must be safe to repeat. */
    protected abstract void onDone();

    public static boolean areAnyUntold() {
        return untold != null;
    }

    /** Tries again to start one of the listeners whose thread could not be started. */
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
            IdleStrategy.park(Durations.OUT_OF_MEMORY_RETRY_NANOS);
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
