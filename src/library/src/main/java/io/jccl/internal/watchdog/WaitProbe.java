package io.jccl.internal.watchdog;

import io.jccl.internal.concurrent.Durations;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/**
 * A message that visits a waiting rank, the ranks that it waits for, and so on. A rank that can make progress drops it,
 * so if it returns to its origin, all that it visited are deadlocked. Ranks are those of the transport.
 *
 * @param serial the origin's serial for the communicator whose sends lack credit; or {@link #WARNING} or {@link #PROOF}
 * @param startNanos when the probe set out, on the origin's clock
 * @param stillNanos the shortest time for which a visited rank had been idle
 * @param envelopeBalance the envelopes that the visited ranks have sent, less those that they have got
 * @param needed the ranks that any visited rank waits for
 * @param text the waits of the first few ranks, for the warning
 */
record WaitProbe(
        int origin,
        long serial,
        int priority,
        long startNanos,
        long stillNanos,
        long envelopeBalance,
        BitSet visited,
        BitSet needed,
        String text) {
    /** The most ranks for which both sets and the text fit in a control message. */
    static final int MAX_RANKS = 5000;

    /** Follows the waits, and so finds a circle among some ranks. Another thread or rank may still break that. */
    static final long WARNING = 0;

    /** Visits every open rank, and returns only if none has a thread that could send. */
    static final long PROOF = -1;

    /** A probe that has visited no rank. */
    static WaitProbe start(int origin, long serial, int priority, long nowNanos) {
        return new WaitProbe(origin, serial, priority, nowNanos, Long.MAX_VALUE, 0, new BitSet(), new BitSet(), "");
    }

    /** How long each rank must have been idle to pass it on. */
    long minStillNanos() {
        return serial == PROOF
                ? Durations.DEADLOCK_PROOF_STILL_NANOS
                : serial == WARNING ? Durations.DEADLOCK_WARNING_STILL_NANOS : Durations.DEADLOCK_STILL_NANOS;
    }

    void writeTo(ByteBuffer bytes) {
        bytes.putInt(origin)
                .putLong(serial)
                .putInt(priority)
                .putLong(startNanos)
                .putLong(stillNanos)
                .putLong(envelopeBalance);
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
