package io.jccl.internal.watchdog;

import java.nio.ByteBuffer;

/**
 * Asks a rank to receive and drop what is left on a tag of a communicator that all have closed.
 *
 * @param sender the requester's rank on the transport
 * @param endMark the eight bytes of the last message on that tag, which are sent along with this request
 */
public record DrainRequest(int sender, int tag, int longestBytes, long endMark) {
    void writeTo(ByteBuffer bytes) {
        bytes.putInt(sender).putInt(tag).putInt(longestBytes).putLong(endMark);
    }

    static DrainRequest readFrom(ByteBuffer bytes) {
        return new DrainRequest(bytes.getInt(), bytes.getInt(), bytes.getInt(), bytes.getLong());
    }
}
