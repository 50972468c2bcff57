package io.jccl.internal.connection.net;

import io.jccl.internal.connection.Header;

/**
 * Where a connection's messages go on the transport, or come from.
 *
 * @param packetTag the tag of packets. If it differs from {@code payloadTag}, receives for packets can be posted ahead
 * @param inlineBytes the longest payload that goes in one packet
 * @param sameHost whether MPI carries it within a host
 */
public record Route(
        Leftovers leftovers, int peerOrAny, int packetTag, int payloadTag, int inlineBytes, boolean sameHost) {
    /** The payload tag of a connection that has no bare payloads. */
    public static final int NO_TAG = -1;

    /** With the rest of its packet this stays under the 4 KiB that Open MPI sends within a host without a handshake. */
    public static final int SAME_HOST_INLINE_BYTES = 3968;

    /** With the rest of its packet this stays under the 64 KiB that Open MPI sends over TCP without a handshake. */
    public static final int REMOTE_INLINE_BYTES = 65_280;

    /** A packet is a word that counts its words, and then messages: each a header and its payload or a {@link Piece}. */
    static final int FIRST_MESSAGE_WORD = 1;

    /** Up to these lengths, a few messages that need no handshake are quicker than one that does. */
    private static final int MAX_SAME_HOST_COPIED_BYTES = 8 << 10;

    private static final int MAX_REMOTE_COPIED_BYTES = 3 * REMOTE_INLINE_BYTES;

    /** Between hosts, staging a payload of up to this length is quicker than confirming a zero-copy one. */
    private static final int MAX_REMOTE_STAGED_BYTES = 256 << 10;

    /**
     * Long buffers mostly begin near the start of a page, and so does the kernel's TCP buffer, just after MPI's header. On AMD's Zen 3
     * the kernel copies 8 times as slowly to a place in a page that is 1 to 31 bytes past its source's. A payload whose first KiB
     * has gone ahead is clear of that.
     */
    private static final int REMOTE_LEAD_BYTES = 1024;

    static int wordsFor(int bytes) {
        return (bytes + Long.BYTES - 1) >>> 3;
    }

    StagedTransfer sender(int tag) {
        return leftovers.sender(peerOrAny, tag);
    }

    StagedTransfer receiver(int tag) {
        return leftovers.receiver(peerOrAny, tag);
    }

    int maxPacketBytes() {
        return packetWords(inlineBytes) * Long.BYTES;
    }

    /** As {@link io.jccl.internal.transport.Transport#copiesOnce}. */
    public boolean copiesOnce() {
        return leftovers.copiesOnce();
    }

    /** The size in words up to which further messages are batched into a packet. */
    int batchWords() {
        return packetWords(sameHost ? SAME_HOST_INLINE_BYTES : inlineBytes);
    }

    /** How many packets may be in flight: a power of two, and more than the copied pieces of one message. */
    int packetsInFlight() {
        return sameHost ? 4 : 16;
    }

    /** Whether a long message is copied into packets, and not sent bare. It is cut only between units. */
    boolean copies(int bytes, int unitBytes) {
        int pieceBytes = inlineBytes - inlineBytes % unitBytes;
        return bytes <= (sameHost ? MAX_SAME_HOST_COPIED_BYTES : MAX_REMOTE_COPIED_BYTES)
                && pieceBytes > 0
                && Math.ceilDiv(bytes, pieceBytes) < packetsInFlight();
    }

    /** Whether a bare payload of this length is sent zero-copy, given a source with a native address. */
    boolean sendsInPlace(int bytes) {
        return sameHost || bytes > MAX_REMOTE_STAGED_BYTES;
    }

    /** How many of a bare payload's first bytes go in the packet that introduces it. */
    int leadBytes(int bytes) {
        return sameHost || bytes <= MAX_REMOTE_COPIED_BYTES ? 0 : Math.min(REMOTE_LEAD_BYTES, inlineBytes);
    }

    /** The longest MPI message of a bare payload. */
    int fragmentBytes(int bytes) {
        return sameHost && bytes <= MAX_SAME_HOST_COPIED_BYTES ? SAME_HOST_INLINE_BYTES : bytes;
    }

    private static int packetWords(int payloadBytes) {
        return FIRST_MESSAGE_WORD + Header.WORDS + 1 + wordsFor(payloadBytes);
    }
}
