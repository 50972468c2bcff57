package io.jccl.internal.connection.net;

import io.jccl.internal.connection.Header;
import io.jccl.internal.transport.Transport;

/**
 * Where a connection's messages go on the transport, or come from.
 *
 * @param packetTag for packets; if bare payloads have another, a receive for a packet can always be posted
 * @param inlineBytes the longest payload that goes in a packet
 * @param sameHost whether MPI carries it within a host
 */
public record Route(
        Transport transport, int peerOrAny, int packetTag, int payloadTag, int inlineBytes, boolean sameHost) {
    /** The payload tag of a connection that has no bare payloads. */
    public static final int NO_TAG = -1;

    /** With its header this stays under the 4 KiB that Open MPI sends within a host without a handshake. */
    public static final int SAME_HOST_INLINE_BYTES = 3968;

    /** A packet is a word that counts its words, and then messages: each a header and its inline payload, in whole words. */
    static final int FIRST_MESSAGE_WORD = 1;

    private static final int MAX_FRAGMENTED_BYTES = 8 << 10;

    static int wordsFor(int bytes) {
        return (bytes + Long.BYTES - 1) >>> 3;
    }

    int maxPacketBytes() {
        return packetWords(inlineBytes) * Long.BYTES;
    }

    /** How far a packet is filled with further messages. */
    int batchWords() {
        return packetWords(sameHost ? SAME_HOST_INLINE_BYTES : inlineBytes);
    }

    /** Within a host, a few messages that need no handshake are quicker than one that does. */
    int fragmentBytes(int bytes) {
        return sameHost && bytes <= MAX_FRAGMENTED_BYTES ? SAME_HOST_INLINE_BYTES : bytes;
    }

    private static int packetWords(int payloadBytes) {
        return FIRST_MESSAGE_WORD + Header.WORDS + wordsFor(payloadBytes);
    }
}
