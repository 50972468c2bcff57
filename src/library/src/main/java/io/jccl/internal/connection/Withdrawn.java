package io.jccl.internal.connection;

/**
 * What was just read cannot be trusted, because its sender has failed or closed and its caller has that memory back.
 * The sender's control message says why, and fails the operation.
 */
public final class Withdrawn extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Withdrawn() {
        super(null, null, false, false);
    }
}
