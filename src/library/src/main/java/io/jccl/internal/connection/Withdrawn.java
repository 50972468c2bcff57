package io.jccl.internal.connection;

/**
 * Thrown when a zero-copy payload cannot be trusted, because its sender failed or closed and the sender's program may
 * have changed the memory. The sender's control message gives the reason, and fails the operation.
 */
public final class Withdrawn extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Withdrawn() {
        super(null, null, false, false);
    }
}
