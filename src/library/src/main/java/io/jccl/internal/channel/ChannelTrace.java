package io.jccl.internal.channel;

import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.trace.Tracer;
import java.util.BitSet;
import java.util.Map;

/** Times one channel: its part in each call, and each wait that is long enough to show a straggler. */
final class ChannelTrace {

    private final Tracer.Rows rows;
    private final int lane;
    private long startNanos;
    private long waitStartNanos;
    private int awaitedPeer = -1;

    ChannelTrace(Tracer.Rows rows, int lane) {
        this.rows = rows;
        this.lane = lane;
    }

    void begin() {
        startNanos = System.nanoTime();
    }

    void finished(Call call) {
        rows.span(lane, startNanos, call.compiled.algorithm, Map::of);
        begin();
    }

    /** For a round of progress that began at {@code roundNanos}. */
    void afterProgress(long roundNanos, boolean moved, BitSet awaitedPeers) {
        if (moved && awaitedPeer >= 0 && roundNanos - waitStartNanos > Durations.MIN_TRACED_WAIT_NANOS) {
            rows.waited(lane, waitStartNanos, roundNanos, awaitedPeer);
        }
        if (moved || awaitedPeer < 0) {
            awaitedPeer = awaitedPeers.nextSetBit(0);
            waitStartNanos = System.nanoTime();
        }
    }
}
