package io.jccl.internal.engine;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.operation.Operation;

/**
 * Tells when a program is starting short requests back to back. Those are best run together, in shared packets, so
 * they wait a little for each other. A program that works between its requests has each started at once.
 */
final class Burst {
    /** The clock is read once for so many requests, as that takes a tenth as long as one of them. */
    private static final int REQUESTS_IN_A_LAP = 8;

    private static final int REQUESTS_IN_A_BATCH = 128;
    private static final long MAX_SHORT_BYTES = 4 << 10;

    private long requests;
    private long lapStartNanos;
    private boolean batching;

    /** Counts a request, and returns whether it may wait for the next. */
    boolean defers(Operation<?> operation) {
        if (operation.payloadBytes() > MAX_SHORT_BYTES) {
            return false;
        }
        // The first request of all reads no clock: it may be the only one.
        if (++requests % REQUESTS_IN_A_LAP == 2) {
            long now = System.nanoTime();
            batching = requests > REQUESTS_IN_A_LAP && now - lapStartNanos < Durations.BURST_LAP_NANOS;
            lapStartNanos = now;
        }
        return batching && requests % REQUESTS_IN_A_BATCH != 0;
    }

    /** The program waits. */
    void end() {
        requests = 0;
        batching = false;
    }
}
