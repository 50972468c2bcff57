package io.jccl.api;

import org.jspecify.annotations.Nullable;

/**
 * A failure of communication. A bad argument is an {@link IllegalArgumentException} instead. {@link Communicator} lists
 * the <a href="Communicator.html#failures">failures</a>, and says which leave it broken.
 */
public class JcclException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Null stands for none. */
    private final int @Nullable [] ranks;

    /** Makes one with this message. */
    public JcclException(String message) {
        super(message);
        this.ranks = null;
    }

    /** Makes one with this message and cause. */
    public JcclException(String message, @Nullable Throwable cause) {
        this(message, cause, new int[0]);
    }

    /** Makes one that also blames these ranks, in ascending order. */
    public JcclException(String message, @Nullable Throwable cause, int[] ranks) {
        super(message, cause);
        this.ranks = ranks.clone();
    }

    /**
     * {@return the ranks that this failure blames, ascending} They are ranks of the failed communicator that were not heard from within
     * the {@code timeout}, that have closed or exited, or that aborted or failed by themselves. It is empty if no rank is to blame, as for a
     * mismatch. The others can go on in a {@link Communicator#subset(int...) subset}.
     */
    public int[] ranks() {
        return ranks == null ? new int[0] : ranks.clone();
    }
}
