package io.jccl.internal.transport;

/** A send or receive with a fixed peer and tag, used again and again, by one thread at a time. */
public interface Transfer {
    /** The memory must stay valid until {@link #test} has returned true. */
    void start(long address, int bytes);

    /** Starts a send that does not finish before a receive has matched it. */
    void startSynchronous(long address, int bytes);

    /** Makes progress, and returns whether the transfer has finished. It is not asked again once it has. */
    boolean test();

    /** Asks a receive to finish without a message. One that is already matched goes on. */
    void cancel();

    /** Frees the handle. An unfinished transfer is abandoned, and may touch its memory at any later time. */
    void close();
}
