package io.jccl.internal.reduce;

/** A user's combiner threw its cause. */
public final class CombinerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CombinerException(Throwable cause) {
        super("its Combiner threw " + cause, cause);
    }
}
