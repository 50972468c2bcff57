package io.jccl.api;

/** A message was longer than the span that received it. The message is dropped, and the communicator stays usable. */
public final class TruncationException extends JcclException {
    private static final long serialVersionUID = 1;

    /** Makes one with this message. */
    public TruncationException(String message) {
        super(message);
    }
}
