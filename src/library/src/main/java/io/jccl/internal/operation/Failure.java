package io.jccl.internal.operation;

import io.jccl.api.AbortedException;
import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.api.StallException;
import io.jccl.api.TruncationException;
import io.jccl.api.WrongTypeException;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Why an operation failed. It becomes an exception only in the thread that sees it, so the stack trace is that
 * thread's and not the proxy's.
 */
public final class Failure {
    /** Which exception it becomes. */
    public enum Kind {
        OTHER,
        MISMATCH,
        STALL,
        ABORTED,
        TRUNCATION,
        WRONG_TYPE
    }

    private final Kind kind;
    private final String message;
    private final @Nullable Throwable cause;
    private final AtomicBoolean seen;
    private final int[] blamedRanks;

    public Failure(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, message, cause, new AtomicBoolean(), new int[0]);
    }

    private Failure(Kind kind, String message, @Nullable Throwable cause, AtomicBoolean seen, int[] blamedRanks) {
        this.blamedRanks = blamedRanks;
        this.kind = kind;
        this.message = message;
        this.cause = cause;
        this.seen = seen;
    }

    public static Failure of(String message) {
        return new Failure(Kind.OTHER, message, null);
    }

    /** The same failure, blaming these ranks, in ascending order. */
    public Failure blaming(int... ranks) {
        return new Failure(kind, message, cause, seen, ranks);
    }

    public Failure blaming(BitSet ranks) {
        return blaming(ranks.stream().toArray());
    }

    public int[] blamedRanks() {
        return blamedRanks.clone();
    }

    /** The same failure, for an operation whose memory MPI may still be using. */
    public Failure withBufferInUse() {
        String warning = ". MPI could not take back a transfer and may still read or write this call's buffers: "
                + "do not free or reuse them";
        return new Failure(kind, message + warning, cause, seen, blamedRanks);
    }

    /** The same failure, for a call made after it. */
    public Failure forLaterCall() {
        return isSeen()
                ? new Failure(kind, "this communicator is broken; close it. " + message, cause, seen, blamedRanks)
                : this;
    }

    public Kind kind() {
        return kind;
    }

    public String message() {
        return message;
    }

    /** Whether this failure has been reported to the program. */
    public boolean isSeen() {
        return seen.get();
    }

    public void markSeen() {
        seen.set(true);
    }

    public JcclException toException() {
        markSeen();
        return switch (kind) {
            case OTHER -> new JcclException(message, cause, blamedRanks);
            case MISMATCH -> new MismatchException(message);
            case STALL -> new StallException(message, blamedRanks);
            case ABORTED -> new AbortedException(message, blamedRanks);
            case TRUNCATION -> new TruncationException(message);
            case WRONG_TYPE -> new WrongTypeException(message);
        };
    }
}
