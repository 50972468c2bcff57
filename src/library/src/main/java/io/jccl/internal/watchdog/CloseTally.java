package io.jccl.internal.watchdog;

/**
 * Finds out when every rank of a large communicator has closed, and whether every message was received. Counts are
 * summed up a binary tree, and the root sends the result back down.
 */
final class CloseTally {
    private static final long NO_COUNT_YET = -1;

    private final Audience audience;
    private final int rank;
    private final int ranks;
    private int missingParts;
    private long finishedCalls = NO_COUNT_YET;
    private long envelopesNotTaken;
    private boolean anyUnclean;
    private boolean over;

    CloseTally(Audience audience, int rank, int ranks) {
        this.audience = audience;
        this.rank = rank;
        this.ranks = ranks;
        this.missingParts = 1 + Math.clamp(ranks - (2L * rank + 1), 0, 2);
    }

    /**
     * Adds this rank's counts, or those of a child's subtree. {@code envelopeBalance} is envelopes sent minus received.
     */
    void add(long callCount, long envelopeBalance, boolean unclean) {
        anyUnclean |= unclean || (finishedCalls != NO_COUNT_YET && callCount != finishedCalls);
        finishedCalls = callCount;
        envelopesNotTaken += envelopeBalance;
        if (--missingParts == 0 && rank == 0) {
            conclude(anyUnclean || envelopesNotTaken != 0);
        } else if (missingParts == 0) {
            audience.tell((rank - 1) / 2, ControlMessage.subtreeGone(rank, callCount, envelopesNotTaken, anyUnclean));
        }
    }

    void conclude(boolean unclean) {
        anyUnclean = unclean;
        over = true;
        for (int child = 2 * rank + 1; child <= 2 * rank + 2 && child < ranks; child++) {
            audience.tell(child, ControlMessage.allGone(rank, unclean));
        }
    }

    boolean isOver() {
        return over;
    }

    boolean isClean() {
        return over && !anyUnclean;
    }
}
