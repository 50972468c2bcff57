package io.jccl.internal.connection;

/**
 * How shared memory should carry a message. Only the sender decides; each piece tells the receiver what it is.
 *
 * @param unitBytes the receiver gets the message in pieces that are multiples of this
 * @param inFifo whether long messages too go by the {@code ll} protocol, rather than by {@code simple}
 * @param minByReference the shortest message that a peer reads where it lies, if that is in shared memory
 * @param minByTransport the shortest message to leave to MPI, which copies once where slots copy twice
 * @param source what becomes of the memory that is sent
 */
public record ProtocolThresholds(int unitBytes, boolean inFifo, int minByReference, int minByTransport, Source source) {
    private static final int NEVER = Integer.MAX_VALUE;
    private static final int AUTO_MAX_IN_FIFO = 1024;
    private static final int MIN_BY_REFERENCE = 4 << 10;

    /** One piece, which is copied out of its source. It waits for the receiver only if no slot can be had. */
    public static final ProtocolThresholds ENVELOPE =
            new ProtocolThresholds(1, false, NEVER, NEVER, Source.OVERWRITTEN);

    public static final ProtocolThresholds PAYLOAD = of("auto", 1, Traffic.ONE_WAY);

    /** What becomes of a message's source, which decides how long a receiver may need it. */
    public enum Source {
        /** It stays as it is until its call ends, so a peer may read it at leisure. */
        UNTOUCHED,
        /** It may change once the send is done. */
        REUSED,
        /** The receiver's own message replaces it, piece by piece as it leaves. */
        SWAPPED,
        /** The receiver may be holding back for the same reason, so the send must end without any of it being taken. */
        OVERWRITTEN
    }

    /** The pattern that a message is part of, which decides from what length MPI's single copy beats the slots' two. */
    public enum Traffic {
        /** Slots never come back warm. */
        ONE_WAY(32 << 10),
        EXCHANGE(192 << 10),
        /** MPI would have to stage what is combined straight out of a slot. */
        REDUCING(NEVER);

        private final int minByTransport;

        Traffic(int minByTransport) {
            this.minByTransport = minByTransport;
        }
    }

    /** {@code protocol} is the setting's value. */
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

    /** The length of the next piece, when so much is left and pieces hold so much. */
    public int pieceBytes(int leftBytes, int maxBytes) {
        return leftBytes <= maxBytes ? leftBytes : maxBytes - maxBytes % unitBytes;
    }
}
