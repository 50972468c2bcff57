package io.jccl.api;

/** An operation outlasted the {@code timeout} setting. The communicator is broken. */
public final class StallException extends JcclException {
    private static final long serialVersionUID = 1;

    /** Makes one with this message. */
    public StallException(String message) {
        super(message);
    }
}
