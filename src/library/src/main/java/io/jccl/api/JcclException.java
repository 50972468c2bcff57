package io.jccl.api;

import org.jspecify.annotations.Nullable;

/**
 * A failure of communication. A bad argument is an {@link IllegalArgumentException} instead. {@link Communicator} lists
 * the <a href="Communicator.html#failures">failures</a>, and says which leave it broken.
 */
public class JcclException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one with this message. */
    public JcclException(String message) {
        super(message);
    }

    /** Makes one with this message and cause. */
    public JcclException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
