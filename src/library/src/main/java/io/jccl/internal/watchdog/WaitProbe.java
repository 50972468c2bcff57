package io.jccl.internal.watchdog;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/**
 * Goes from a waiting rank to those that it waits for, and on from them. A rank that can go on drops it, so if it gets to
 * them all they are stuck. Ranks are those of the transport.
 *
 * @param serial the origin's name for the communicator whose sends lack credit; 0 if it is the origin that waits
 * @param startNanos on the origin's clock
 * @param stillNanos the least time for which any of the visited had stood still
 * @param needed the ranks that any of the visited waits for
 * @param text what the first few wait in
 */
record WaitProbe(
        int origin,
        long serial,
        int priority,
        long startNanos,
        long stillNanos,
        BitSet visited,
        BitSet needed,
        String text) {
    /** So that both sets and the text fit in a control message. */
    static final int MAX_RANKS = 5000;

    void writeTo(ByteBuffer bytes) {
        bytes.putInt(origin)
                .putLong(serial)
                .putInt(priority)
                .putLong(startNanos)
                .putLong(stillNanos);
        for (BitSet ranks : List.of(visited, needed)) {
            byte[] bits = ranks.toByteArray();
            bytes.putInt(bits.length).put(bits);
        }
        ControlMessage.putText(bytes, text);
    }

    static WaitProbe readFrom(ByteBuffer bytes) {
        return new WaitProbe(
                bytes.getInt(),
                bytes.getLong(),
                bytes.getInt(),
                bytes.getLong(),
                bytes.getLong(),
                getRanks(bytes),
                getRanks(bytes),
                ControlMessage.getText(bytes));
    }

    private static BitSet getRanks(ByteBuffer bytes) {
        byte[] bits = new byte[bytes.getInt()];
        bytes.get(bits);
        return BitSet.valueOf(bits);
    }
}
