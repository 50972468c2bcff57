package io.jccl.api;

/** A message held another type than the span that received it. The message is dropped, and the communicator stays usable. */
public final class WrongTypeException extends JcclException {
    private static final long serialVersionUID = 1;

    /** Makes one with this message. */
    public WrongTypeException(String message) {
        super(message);
    }
}
