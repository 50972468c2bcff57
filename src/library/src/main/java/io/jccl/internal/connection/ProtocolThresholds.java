package io.jccl.internal.connection;

/**
 * The rules by which a sender picks a shared-memory protocol. The receiver needs none, as each frame states its kind.
 *
 * @param unitBytes the message is cut only at multiples of this, so that no element is split
 * @param inFifo whether long messages also use the {@code ll} protocol instead of {@code simple}
 * @param minByReference the shortest message that is sent zero-copy, if its source is in shared memory
 * @param minByTransport the shortest message to leave to MPI, which copies once where slots copy twice
 * @param source what happens to the source memory after the send
 */
public record ProtocolThresholds(int unitBytes, boolean inFifo, int minByReference, int minByTransport, Source source) {
    private static final int NEVER = Integer.MAX_VALUE;
    private static final int AUTO_MAX_IN_FIFO = 1024;
    private static final int MIN_BY_REFERENCE = 4 << 10;

    /**
     * For point-to-point envelopes, which are copied as one piece. The send waits for the receiver only if no slot is
     * free.
     */
    public static final ProtocolThresholds ENVELOPE =
            new ProtocolThresholds(1, false, NEVER, NEVER, Source.OVERWRITTEN);

    public static final ProtocolThresholds PAYLOAD = of("auto", 1, Traffic.ONE_WAY);

    /** What happens to a message's source after the send, which limits how long the receiver may read it. */
    public enum Source {
        /** The source does not change until the call ends, so a zero-copy send need not wait for the receiver. */
        UNTOUCHED,
        /** The source may change as soon as the send is done. */
        REUSED,
        /** The peer's message overwrites the source, each piece as soon as that piece has been sent. */
        SWAPPED,
        /**
         * The source is overwritten by a receive that starts only after the send. In a ring of in-place swaps every
         * rank sends first, so the send must be buffered or all would deadlock.
         */
        OVERWRITTEN
    }

    /**
     * The traffic pattern, which decides the length from which MPI's single copy beats the two copies through slots.
     */
    public enum Traffic {
        /** With no traffic in the other direction, the sender never gets a slot that is already in its cache. */
        ONE_WAY(32 << 10),
        EXCHANGE(192 << 10),
        /** A reduction reads straight from the slot, whereas MPI would first have to copy into staging. */
        REDUCING(NEVER);

        private final int minByTransport;

        Traffic(int minByTransport) {
            this.minByTransport = minByTransport;
        }
    }

    /** The thresholds for a value of the {@code protocol} setting. */
    public static ProtocolThresholds of(String protocol, int unitBytes, Traffic traffic) {
        return switch (protocol) {
            case "ll" -> new ProtocolThresholds(unitBytes, true, NEVER, NEVER, Source.REUSED);
            case "simple" -> new ProtocolThresholds(unitBytes, false, MIN_BY_REFERENCE, NEVER, Source.REUSED);
            default ->
                new ProtocolThresholds(unitBytes, false, MIN_BY_REFERENCE, traffic.minByTransport, Source.REUSED);
        };
    }

    /** The longest payload that the {@code protocol} setting would put in a FIFO right behind its header. */
    public static int inlineBytes(String protocol) {
        return switch (protocol) {
            case "ll" -> NEVER;
            case "simple" -> 0;
            default -> AUTO_MAX_IN_FIFO;
        };
    }

    public ProtocolThresholds forSource(Source other) {
        return switch (other) {
            case UNTOUCHED, REUSED -> new ProtocolThresholds(unitBytes, inFifo, minByReference, minByTransport, other);
            case SWAPPED -> new ProtocolThresholds(unitBytes, false, NEVER, NEVER, other);
            case OVERWRITTEN -> new ProtocolThresholds(unitBytes, false, NEVER, minByTransport, other);
        };
    }

    /** The length of the next piece: all that is left if that fits, and otherwise as many whole units as fit. */
    public int pieceBytes(int leftBytes, int maxBytes) {
        return leftBytes <= maxBytes ? leftBytes : maxBytes - maxBytes % unitBytes;
    }
}
