package io.jccl.api;

/** When a send finishes: when a blocking send returns, or its {@link Request} is done. */
public enum SendMode {
    /**
     * Once the span may be reused. A send of over 32,736 bytes waits for its receive, and a shorter one may, even if
     * the receiver is this rank.
     */
    STANDARD,
    /** At once: the message is copied, and delivered later. There is no buffer to attach. */
    BUFFERED,
    /** Once a receive has matched the message. */
    SYNCHRONOUS,
    /** As {@link #STANDARD}, for a caller who knows that the receive is already posted. */
    READY
}
