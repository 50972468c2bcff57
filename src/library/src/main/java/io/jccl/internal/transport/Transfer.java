package io.jccl.internal.transport;

/** A reusable send or receive with a fixed peer and tag. Only one thread at a time may use it. */
public interface Transfer {
    /** The memory must stay valid until {@link #test} has returned true. */
    void start(long address, int bytes);

    /** Starts a send that does not finish before a receive has matched it. */
    void startSynchronous(long address, int bytes);

    /**
     * Makes progress, and returns whether the transfer has finished. Do not call it again after it has returned true.
     */
    boolean test();

    /** Asks a receive to finish without a message. A receive that is already matched completes normally. */
    void cancel();

    /** Frees the handle. An unfinished transfer is abandoned, and may touch its memory at any later time. */
    void close();
}
