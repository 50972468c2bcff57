package io.jccl.internal.engine;

import io.jccl.internal.operation.Failure;
import io.jccl.internal.p2p.Mailbox;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.watchdog.Watchdog;
import org.jspecify.annotations.Nullable;

/** An engine's slow duties while it is open, which the proxy's tick calls for: orphans, clocks, and the trace of a long wait. */
final class SlowDuties {
    private static final long MAX_PAUSE_NANOS = 100_000_000;

    /** A job that hangs is ended from outside, often with no time left to write. */
    private static final long FIRST_TRACED_WAIT_NANOS = 500_000_000;

    private final Mailbox mailbox;
    private final Watchdog watchdog;
    private final Tracer.@Nullable Rows trace;
    private long nextNanos = System.nanoTime();
    private long nextTracedWaitNanos = FIRST_TRACED_WAIT_NANOS;

    SlowDuties(Mailbox mailbox, Watchdog watchdog, Tracer.@Nullable Rows trace) {
        this.mailbox = mailbox;
        this.watchdog = watchdog;
        this.trace = trace;
    }

    /** Returns the communicator's failure, if it now has one. */
    @Nullable
    Failure check(long nowNanos, boolean anyPending) {
        if (!anyPending) {
            return watchdog.check(nowNanos);
        } else if (nowNanos - nextNanos < 0) {
            return null;
        }
        // They look at every pending operation, so with many of those they are made less often.
        long startNanos = System.nanoTime();
        mailbox.failOrphans();
        Failure found = watchdog.check(nowNanos);
        nextNanos = nowNanos + Math.min(32 * (System.nanoTime() - startNanos), MAX_PAUSE_NANOS);
        if (trace != null) {
            traceWait(trace, watchdog.waitedNanos());
        }
        watchdog.forgetWait();
        return found;
    }

    private void traceWait(Tracer.Rows rows, long waitedNanos) {
        if (waitedNanos < FIRST_TRACED_WAIT_NANOS) {
            nextTracedWaitNanos = FIRST_TRACED_WAIT_NANOS;
        } else if (waitedNanos >= nextTracedWaitNanos) {
            nextTracedWaitNanos *= 4;
            rows.pending(waitedNanos, watchdog.describeWait());
        }
    }
}
