package io.jccl.internal.link;

/**
 * How a memory channel should carry a message. Only the sender decides; each piece tells the receiver what it is.
 *
 * @param unitBytes the receiver gets the message in pieces that are multiples of this
 * @param mostInLines the longest message to send by the {@code ll} protocol; longer ones go by {@code simple}
 * @param leastByReference the shortest message that a peer reads where it lies, if that is in shared memory
 * @param leastByTransport the shortest message to leave to MPI, which copies once where slots copy twice
 */
public record Handling(int unitBytes, int mostInLines, int leastByReference, int leastByTransport) {
    private static final int NEVER = Integer.MAX_VALUE;
    private static final int AUTO_MOST_IN_LINES = Integer.getInteger("t.ll", 248);
    private static final int LEAST_BY_REFERENCE = Integer.getInteger("t.ref", 4 << 10);
    private static final int LEAST_BY_TRANSPORT = Integer.getInteger("t.mpi", 64 << 10);

    /** One piece, that never waits for the receiver. */
    public static final Handling ENVELOPE = new Handling(1, AUTO_MOST_IN_LINES, NEVER, NEVER);

    public static final Handling PAYLOAD = of("auto", 1, false);

    /** {@code protocol} is the setting's value. What is combined on arrival gains nothing from a single copy. */
    public static Handling of(String protocol, int unitBytes, boolean combined) {
        return switch (protocol) {
            case "ll" -> new Handling(unitBytes, NEVER, NEVER, NEVER);
            case "simple" -> new Handling(unitBytes, 0, LEAST_BY_REFERENCE, NEVER);
            default -> new Handling(unitBytes, AUTO_MOST_IN_LINES, LEAST_BY_REFERENCE, combined ? NEVER : LEAST_BY_TRANSPORT);
        };
    }

    /** The length of the next piece, when so much is left and pieces hold so much. */
    int pieceBytes(int leftBytes, int mostBytes) {
        return leftBytes <= mostBytes ? leftBytes : mostBytes - mostBytes % unitBytes;
    }
}
