package io.jccl.api;

/** A plan is missing or refused. The message gives the file, the verdict and the place. */
public final class PlanException extends JcclException {
    private static final long serialVersionUID = 1;

    /** Makes one with this message. */
    public PlanException(String message) {
        super(message);
    }
}
