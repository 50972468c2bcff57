package io.jccl.internal.watchdog;

/**
 * Finds when every rank of a large communicator is gone, and whether all that was sent has been taken. Sums go up a binary
 * tree, and the verdict comes down.
 */
final class CloseTally {
    private static final long NO_RUNS_YET = -1;

    private final Audience audience;
    private final int rank;
    private final int ranks;
    private int missingParts;
    private long finishedRuns = NO_RUNS_YET;
    private long envelopesNotTaken;
    private boolean spoilt;
    private boolean over;

    CloseTally(Audience audience, int rank, int ranks) {
        this.audience = audience;
        this.rank = rank;
        this.ranks = ranks;
        this.missingParts = 1 + Math.clamp(ranks - (2L * rank + 1), 0, 2);
    }

    /** Counts this rank, or a child's subtree. */
    void add(long runs, long envelopeBalance, boolean unclean) {
        spoilt |= unclean || (finishedRuns != NO_RUNS_YET && runs != finishedRuns);
        finishedRuns = runs;
        envelopesNotTaken += envelopeBalance;
        if (--missingParts == 0 && rank == 0) {
            conclude(spoilt || envelopesNotTaken != 0);
        } else if (missingParts == 0) {
            audience.tell(
                    (rank - 1) / 2,
                    ControlMessage.of(ControlMessage.Kind.SUBTREE_GONE, rank, runs, envelopesNotTaken, spoilt));
        }
    }

    void conclude(boolean unclean) {
        spoilt = unclean;
        over = true;
        for (int child = 2 * rank + 1; child <= 2 * rank + 2 && child < ranks; child++) {
            audience.tell(child, ControlMessage.of(ControlMessage.Kind.ALL_GONE, rank, 0, 0, unclean));
        }
    }

    boolean isOver() {
        return over;
    }

    boolean isClean() {
        return over && !spoilt;
    }
}
