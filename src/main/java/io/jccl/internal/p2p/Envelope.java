package io.jccl.internal.p2p;

import io.jccl.internal.connection.Header;

/** The kinds of envelope, and their layout in a {@link Header}. A pair's envelopes all take one path, so they stay in order. */
enum Envelope {
    /** A whole message. */
    EAGER,
    /** A message whose payload follows once the receiver has cleared it. */
    READY_TO_SEND,
    /** The same, from memory that may vanish. */
    GUARDED_READY_TO_SEND,
    /** The receiver's go-ahead, with the number of bytes that it wants. */
    CLEAR_TO_SEND,
    /** Takes the place of a message whose memory vanished. */
    VOID;

    private static final Envelope[] KINDS = values();

    Header write(Header header, int source, int tag, long bytes, long id) {
        return header.set((long) source << Integer.SIZE | ordinal(), tag, bytes, id);
    }

    static Envelope kind(Header header) {
        return KINDS[(int) header.stamp()];
    }

    static int source(Header header) {
        return (int) (header.stamp() >>> Integer.SIZE);
    }

    static int tag(Header header) {
        return (int) header.what();
    }

    static long bytes(Header header) {
        return header.count();
    }

    static long id(Header header) {
        return header.detail();
    }
}
