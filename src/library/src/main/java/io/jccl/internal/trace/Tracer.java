package io.jccl.internal.trace;

import io.jccl.internal.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * Records what one rank does, for all the communicators of one init. The events are written to the job's trace when the
 * last of those closes, and also during a long wait. The number of events is bounded: further ones are only counted.
 */
public final class Tracer {
    static final int MAX_EVENTS = 100_000;

    /**
     * A stretch of time on one row.
     *
     * @param row {@link #CALLS_ROW}, {@link #MESSAGES_ROW}, or the number of a channel
     * @param details called only when the trace is written
     */
    record Event(
            int communicator,
            int row,
            long startNanos,
            long endNanos,
            String name,
            Supplier<Map<String, Object>> details) {}

    public static final int PENDING_ROW = -3;
    public static final int CALLS_ROW = -2;
    public static final int MESSAGES_ROW = -1;

    private final TraceFile file;
    private final int rank;
    private final String host;
    private final List<Event> events = new ArrayList<>();
    private long recorded;
    private long dropped;
    private int openCommunicators;

    public Tracer(TraceFile file, int rank, String host) {
        this.file = file;
        this.rank = rank;
        this.host = host;
    }

    /** Opens one communicator's rows. Communicators that are open at the same time must have different numbers. */
    public synchronized Rows open(int communicator, IntUnaryOperator jobRankOfPeer) {
        openCommunicators++;
        return new Rows(communicator, jobRankOfPeer);
    }

    private synchronized void add(Event event) {
        if (recorded < MAX_EVENTS) {
            recorded++;
            events.add(event);
        } else if (dropped++ == 0) {
            Log.warn("the trace of rank " + rank + " is full at " + MAX_EVENTS
                    + " events, and later ones are dropped; trace a shorter run");
        }
    }

    private synchronized void closed() {
        if (--openCommunicators == 0) {
            write();
        }
    }

    private synchronized void write() {
        file.append(rank, host, events, dropped);
        events.clear();
    }

    /** Records a wait that has not ended. It ignores the limit on events, because it is what explains a hang. */
    private synchronized void addPending(int communicator, long waitedNanos, String what) {
        long nowNanos = System.nanoTime();
        events.add(new Event(communicator, PENDING_ROW, nowNanos - waitedNanos, nowNanos, "pending: " + what, Map::of));
    }

    /** One communicator's rows in the trace. */
    public final class Rows {
        private final int communicator;
        private final IntUnaryOperator jobRankOfPeer;

        private Rows(int communicator, IntUnaryOperator jobRankOfPeer) {
            this.communicator = communicator;
            this.jobRankOfPeer = jobRankOfPeer;
        }

        /** Records something that began at {@code startNanos} and ends now. */
        public void span(int row, long startNanos, String name, Supplier<Map<String, Object>> details) {
            add(new Event(communicator, row, startNanos, System.nanoTime(), name, details));
        }

        /**
         * Records a wait for a peer. The trace gives the peer's rank in the job, not in the communicator, to match its
         * rows.
         */
        public void waited(int row, long startNanos, long endNanos, int peer) {
            add(new Event(
                    communicator,
                    row,
                    startNanos,
                    endNanos,
                    "wait for rank " + jobRankOfPeer.applyAsInt(peer),
                    Map::of));
        }

        /** Records a wait that has not ended, and writes all events so far to the file. */
        public void pending(long waitedNanos, String what) {
            addPending(communicator, waitedNanos, what);
            write();
        }

        /** {@code pending} is what the program still waits for; empty if nothing. */
        public void close(long waitedNanos, String pending) {
            if (!pending.isEmpty()) {
                pending(waitedNanos, pending);
            }
            closed();
        }
    }
}
