package io.jccl.api;

/** Another rank failed, aborted, or closed or exited without making the call. The communicator is broken. */
public final class AbortedException extends JcclException {
    private static final long serialVersionUID = 1;

    /** Makes one with this message. */
    public AbortedException(String message) {
        super(message);
    }

    /** Makes one that blames these ranks, in ascending order. */
    public AbortedException(String message, int[] ranks) {
        super(message, null, ranks);
    }
}
