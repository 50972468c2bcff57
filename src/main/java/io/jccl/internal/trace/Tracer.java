package io.jccl.internal.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * Records what one rank does, for all the communicators of one init, and adds it to the job's trace when the last of
 * them closes. Its memory is bounded: once it is full, further events are only counted.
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

    public static final int CALLS_ROW = -2;
    public static final int MESSAGES_ROW = -1;

    private final TraceFile file;
    private final int rank;
    private final String host;
    private final List<Event> events = new ArrayList<>();
    private long dropped;
    private int openCommunicators;

    public Tracer(TraceFile file, int rank, String host) {
        this.file = file;
        this.rank = rank;
        this.host = host;
    }

    /** One communicator's rows. Those that are open at the same time have different numbers. */
    public synchronized Rows open(int communicator, IntUnaryOperator jobRankOfPeer) {
        openCommunicators++;
        return new Rows(communicator, jobRankOfPeer);
    }

    private synchronized void add(Event event) {
        if (events.size() < MAX_EVENTS) {
            events.add(event);
        } else {
            dropped++;
        }
    }

    private synchronized void closed() {
        if (--openCommunicators == 0) {
            file.append(rank, host, events, dropped);
            events.clear();
        }
    }

    /** What one communicator records through. */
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

        /** Peers are named by their ranks in the job, as the rows are. */
        public void waited(int row, long startNanos, long endNanos, int peer) {
            add(new Event(
                    communicator,
                    row,
                    startNanos,
                    endNanos,
                    "wait for rank " + jobRankOfPeer.applyAsInt(peer),
                    Map::of));
        }

        public void close() {
            closed();
        }
    }
}
