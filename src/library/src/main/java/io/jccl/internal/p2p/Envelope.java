package io.jccl.internal.p2p;

import io.jccl.api.DataType;
import io.jccl.internal.connection.Header;

/** The kinds of envelope, and their layout in a {@link Header}. A pair's envelopes all take one path, so they stay in order. */
enum Envelope {
    /** A whole message. In place of an id it may report the sender's {@link Credit}. */
    EAGER,
    /** A message whose payload follows once the receiver has cleared it. */
    READY_TO_SEND,
    /** The same, from memory that may vanish. */
    GUARDED_READY_TO_SEND,
    /** A message whose payload is with MPI already. */
    SENT_AHEAD,

    /** The receiver's go-ahead, with the number of bytes that it wants. */
    CLEAR_TO_SEND,
    /** Takes the place of a message whose memory vanished. */
    VOID;

    private static final Envelope[] KINDS = values();

    private static final DataType[] TYPES = DataType.values();

    Header write(Header header, int source, Message message, long id) {
        return header.set(
                (long) source << Integer.SIZE
                        | (long) message.label.codec() << Short.SIZE
                        | (long) message.type.ordinal() << Byte.SIZE
                        | ordinal(),
                Integer.toUnsignedLong(message.tag),
                message.bytes,
                id);
    }

    static DataType type(Header header) {
        return TYPES[(byte) (header.stamp() >>> Byte.SIZE)];
    }

    static byte codec(Header header) {
        return (byte) (header.stamp() >>> Short.SIZE);
    }

    static Envelope kind(Header header) {
        return KINDS[(byte) header.stamp()];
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
