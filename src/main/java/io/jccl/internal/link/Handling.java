package io.jccl.internal.link;

/**
 * How a memory channel should carry a message. Only the sender decides; each piece tells the receiver what it is.
 *
 * @param unitBytes the receiver gets the message in pieces that are multiples of this
 * @param mostInLines the longest message to send by the {@code ll} protocol; longer ones go by {@code simple}
 * @param leastByReference the shortest message that a peer reads where it lies, if that is in shared memory
 * @param leastByTransport the shortest message to leave to MPI, which copies once where slots copy twice
 * @param mustFit whether the send must end without the receiver taking any of it out of the ring
 */
public record Handling(int unitBytes, int mostInLines, int leastByReference, int leastByTransport, boolean mustFit) {
    private static final int NEVER = Integer.MAX_VALUE;
    private static final int AUTO_MOST_IN_LINES = 248;
    private static final int LEAST_BY_REFERENCE = 4 << 10;

    /** One piece, that never waits for the receiver. */
    public static final Handling ENVELOPE = new Handling(1, AUTO_MOST_IN_LINES, NEVER, NEVER, false);

    public static final Handling PAYLOAD = of("auto", 1, Traffic.ONE_WAY);

    /** The pattern that a message is part of, which decides from what length MPI's single copy beats the slots' two. */
    public enum Traffic {
        /** Slots never come back warm. */
        ONE_WAY(32 << 10),
        EXCHANGE(192 << 10),
        /** MPI would have to stage what is combined straight out of a slot. */
        REDUCING_EXCHANGE(NEVER);

        private final int leastByTransport;

        Traffic(int leastByTransport) {
            this.leastByTransport = leastByTransport;
        }
    }

    /** {@code protocol} is the setting's value. */
    public static Handling of(String protocol, int unitBytes, Traffic traffic) {
        return switch (protocol) {
            case "ll" -> new Handling(unitBytes, NEVER, NEVER, NEVER, false);
            case "simple" -> new Handling(unitBytes, 0, LEAST_BY_REFERENCE, NEVER, false);
            default -> new Handling(unitBytes, AUTO_MOST_IN_LINES, LEAST_BY_REFERENCE, traffic.leastByTransport, false);
        };
    }

    /** For a send whose receiver may be holding its receive back until a send of its own has ended. */
    public Handling forHeldReceiver() {
        return new Handling(unitBytes, Math.min(mostInLines, Ring.MOST_BYTES_IN_LINES), NEVER, leastByTransport, true);
    }

    /** The length of the next piece, when so much is left and pieces hold so much. */
    int pieceBytes(int leftBytes, int mostBytes) {
        return leftBytes <= mostBytes ? leftBytes : mostBytes - mostBytes % unitBytes;
    }
}
