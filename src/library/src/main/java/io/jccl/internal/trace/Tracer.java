package io.jccl.internal.trace;

import io.jccl.internal.log.Log;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * Records what one rank does, for all the communicators of one init. The events are written to the job's trace when the
 * last of those closes, and also during a long wait. Memory and file each keep only the last {@link #MAX_EVENTS}.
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

    /** The events that are not yet in the file, the oldest first. */
    private final Deque<Event> events = new ArrayDeque<>();

    private long recorded;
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
        if (recorded++ == MAX_EVENTS) {
            Log.warn("the trace of rank " + rank + " is full at " + MAX_EVENTS
                    + " events, so it keeps only the last ones; to see the start, trace a shorter run");
        }
        if (events.size() == MAX_EVENTS) {
            events.removeFirst();
        }
        events.add(event);
    }

    private synchronized void closed() {
        if (--openCommunicators == 0) {
            write();
        }
    }

    private synchronized void write() {
        file.add(rank, host, events, recorded);
        events.clear();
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
            span(PENDING_ROW, System.nanoTime() - waitedNanos, "pending: " + what, Map::of);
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
