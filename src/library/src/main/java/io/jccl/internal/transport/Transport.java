package io.jccl.internal.transport;

/**
 * Moves bytes between ranks as MPI's send and receive do. Messages from one rank with one tag arrive in order; nothing
 * else about order, timing or buffering is promised.
 */
public interface Transport {
    int ANY_PEER = -1;

    int rank();

    int size();

    int maxTag();

    Transfer sender(int peer, int tag);

    /** Whether {@link Transfer#cancel} ends a send too. No MPI library reliably cancels sends. */
    default boolean takesBackSends() {
        return false;
    }

    /** Whether it moves a long message between two ranks of a host with one copy, and so faster than slots, which need two. */
    default boolean copiesOnce() {
        return true;
    }

    /** A receive must be at least as long as its message: MPI may write past a shorter one. */
    Transfer receiver(int peerOrAny, int tag);

    /** Blocks until all of these ranks have called it. Groups that are made at the same time need different tags. */
    CollNet collNet(int[] ranks, int tag);

    /** Frees the transport. No message may be in flight, as MPI could deliver it to a later communicator. */
    void close();
}
