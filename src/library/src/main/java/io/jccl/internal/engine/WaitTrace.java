package io.jccl.internal.engine;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.watchdog.Watchdog;

/** Puts a long wait in the trace while it still lasts, because a job that hangs is often killed with no time left to write. */
final class WaitTrace {

    private final Tracer.Rows rows;
    private long nextTracedWaitNanos = Durations.FIRST_TRACED_WAIT_NANOS;

    WaitTrace(Tracer.Rows rows) {
        this.rows = rows;
    }

    void update(Watchdog watchdog) {
        long waitedNanos = watchdog.waitedNanos();
        if (waitedNanos < Durations.FIRST_TRACED_WAIT_NANOS) {
            nextTracedWaitNanos = Durations.FIRST_TRACED_WAIT_NANOS;
        } else if (waitedNanos >= nextTracedWaitNanos) {
            nextTracedWaitNanos *= 4;
            rows.pending(waitedNanos, watchdog.describeWait());
        }
    }
}
