package io.jccl.internal.connection;

import io.jccl.internal.connection.shm.ShmFifo;

/**
 * How a memory channel should carry a message. Only the sender decides; each piece tells the receiver what it is.
 *
 * @param unitBytes the receiver gets the message in pieces that are multiples of this
 * @param maxInLines the longest message to send by the {@code ll} protocol; longer ones go by {@code simple}
 * @param minByReference the shortest message that a peer reads where it lies, if that is in shared memory
 * @param minByTransport the shortest message to leave to MPI, which copies once where slots copy twice
 * @param mustFit whether the send must end without the receiver taking any of it out of the ring
 */
public record ProtocolThresholds(
        int unitBytes, int maxInLines, int minByReference, int minByTransport, boolean mustFit) {
    private static final int NEVER = Integer.MAX_VALUE;
    private static final int AUTO_MAX_IN_LINES = 248;
    private static final int MIN_BY_REFERENCE = 4 << 10;

    /** One piece, that never waits for the receiver. */
    public static final ProtocolThresholds ENVELOPE = new ProtocolThresholds(1, AUTO_MAX_IN_LINES, NEVER, NEVER, false);

    public static final ProtocolThresholds PAYLOAD = of("auto", 1, Traffic.ONE_WAY);

    /** The pattern that a message is part of, which decides from what length MPI's single copy beats the slots' two. */
    public enum Traffic {
        /** Slots never come back warm. */
        ONE_WAY(32 << 10),
        EXCHANGE(192 << 10),
        /** MPI would have to stage what is combined straight out of a slot. */
        REDUCING_EXCHANGE(NEVER);

        private final int minByTransport;

        Traffic(int minByTransport) {
            this.minByTransport = minByTransport;
        }
    }

    /** {@code protocol} is the setting's value. */
    public static ProtocolThresholds of(String protocol, int unitBytes, Traffic traffic) {
        return switch (protocol) {
            case "ll" -> new ProtocolThresholds(unitBytes, NEVER, NEVER, NEVER, false);
            case "simple" -> new ProtocolThresholds(unitBytes, 0, MIN_BY_REFERENCE, NEVER, false);
            default ->
                new ProtocolThresholds(unitBytes, AUTO_MAX_IN_LINES, MIN_BY_REFERENCE, traffic.minByTransport, false);
        };
    }

    /** For a send whose receiver may be holding its receive back until a send of its own has ended. */
    public ProtocolThresholds forHeldReceiver() {
        return new ProtocolThresholds(
                unitBytes, Math.min(maxInLines, ShmFifo.MAX_BYTES_IN_LINES), NEVER, minByTransport, true);
    }

    /** The length of the next piece, when so much is left and pieces hold so much. */
    public int pieceBytes(int leftBytes, int maxBytes) {
        return leftBytes <= maxBytes ? leftBytes : maxBytes - maxBytes % unitBytes;
    }
}
