package io.jccl.api;

/** When a send counts as finished. */
public enum SendMode {
    /** Once the span may be reused, which may mean waiting for the receiver, even if that is this rank. */
    STANDARD,
    /** At once: the message is copied, and delivered later. There is no buffer to attach. */
    BUFFERED,
    /** Once a receive has matched the message. */
    SYNCHRONOUS,
    /** As {@link #STANDARD}, for a caller who knows that the receive is already posted. */
    READY
}
