package io.jccl.internal.p2p;

/**
 * Flow control between this rank and one peer. A sender may have only so many bytes of eager messages that have not been
 * received, since they wait in the receiver's heap. The receiver reports what it has received, and that is the credit.
 */
public final class Credit {
    /** How a receiver reports when it has no envelope of its own for the report to go in. */
    public interface Reporter {
        void report(int peer, long receivedBytes);
    }

    /** What all its peers together may have waiting at one rank of a communicator. */
    private static final long BYTES_FOR_ALL_PEERS = 16 << 20;

    private static final long MIN_BYTES_FOR_EACH_PEER = 128 << 10;

    /** About what keeping and indexing a message takes, beyond its payload. */
    private static final int OVERHEAD_BYTES = 256;

    private final long usualBudgetBytes;
    private final int peers;
    private long budgetBytes;

    // Totals over the communicator's life, so a report that comes late does no harm.
    private long sentBytes;
    private long creditedBytes;
    private long receivedBytes;
    private long reportedBytes;

    Credit(int ranks) {
        peers = Math.max(1, ranks - 1);
        usualBudgetBytes = Math.max(MIN_BYTES_FOR_EACH_PEER, BYTES_FOR_ALL_PEERS / peers);
        budgetBytes = usualBudgetBytes;
    }

    boolean allows(long payloadBytes) {
        return sentBytes + payloadBytes + OVERHEAD_BYTES <= limitBytes();
    }

    long limitBytes() {
        return creditedBytes + budgetBytes;
    }

    void onSent(long payloadBytes) {
        sentBytes += payloadBytes + OVERHEAD_BYTES;
    }

    void refund(long payloadBytes) {
        sentBytes -= payloadBytes + OVERHEAD_BYTES;
    }

    void onReport(long peersReceivedBytes) {
        creditedBytes = Math.max(creditedBytes, peersReceivedBytes);
        if (sentBytes - creditedBytes < usualBudgetBytes / 2) {
            budgetBytes = usualBudgetBytes;
        }
    }

    /** Returns whether the peer is now owed a report. */
    boolean onReceived(long payloadBytes) {
        receivedBytes += payloadBytes + OVERHEAD_BYTES;
        return receivedBytes - reportedBytes > usualBudgetBytes / 4;
    }

    /** What to report in an envelope that is going anyway; 0, which costs nothing to send, if it can wait. */
    long reportInPassing() {
        return receivedBytes - reportedBytes > usualBudgetBytes / 8 ? receivedBytes : 0;
    }

    long received() {
        return receivedBytes;
    }

    void onReported(long bytes) {
        reportedBytes = Math.max(reportedBytes, bytes);
    }

    long budgetBytes() {
        return budgetBytes;
    }

    /**
     * Raises the budget until the peer has caught up, and returns whether it rose. If the ranks are known to be stuck it
     * doubles. If they may only be slow it goes as far as a heap like this one can bear.
     */
    boolean raiseBudget(boolean stuck) {
        long before = budgetBytes;
        budgetBytes = stuck ? 2 * before : Math.max(before, Runtime.getRuntime().maxMemory() / 4 / peers);
        return budgetBytes > before;
    }
}
