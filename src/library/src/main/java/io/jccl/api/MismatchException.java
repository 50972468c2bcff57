package io.jccl.api;

/**
 * Ranks disagree on a call, or at init on a setting that they must share. The communicator is broken. Only one from
 * {@link Values#recv}, for a message of another codec, leaves it usable.
 */
public final class MismatchException extends JcclException {
    private static final long serialVersionUID = 1;

    /** Makes one with this message. */
    public MismatchException(String message) {
        super(message);
    }
}
